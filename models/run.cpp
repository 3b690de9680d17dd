#include "models/run.hpp"

#include <algorithm>

namespace stampede {

Model holding_final_load(Model model) {
  const Time end = model.duration;
  for (WorkloadOptions& workload : model.workloads) {
    if (workload.from >= end) workload.from = kNever;
    if (workload.until >= end) workload.until = kNever;
    const double last_rate = workload.rate.at(end - Duration(1));
    if (std::erase_if(workload.rate.points, [&](const Schedule::Point& point) { return point.at >= end; }) >
        0)
      workload.rate.points.push_back({end, last_rate});
  }
  return model;
}

void add_spikes(const Model& model, Recording& recording) {
  for (const WorkloadOptions& workload : model.workloads) {
    if (workload.from == Time{} || workload.from >= recording.duration) continue;
    recording.events.push_back(
        {.name = workload.name,
         .action = "spike",
         .start = workload.from,
         .last_step = workload.from,
         .end = workload.until <= recording.duration ? std::optional(workload.until) : std::nullopt});
  }
  std::ranges::stable_sort(recording.events, {}, &EventRecord::start);
}

}  // namespace stampede
