#include "studies/run/control.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "models/options/stretch.hpp"

namespace stampede {
namespace {

/// One workload's end and another's start are one change if they are no further apart than this.
constexpr Duration kHandover = std::chrono::seconds(5);

/// Returns the last time at which the workload has had no traffic yet, or 0 s.
Time start_of(const WorkloadOptions& workload) {
  Time start = workload.from;
  for (const Schedule::Point& point : workload.rate.points) {
    if (point.per_second > 0) break;
    start = std::max(start, point.at);
  }
  return start;
}

/// Returns the time at which the workload's first rise is over.
Time risen_at(const WorkloadOptions& workload) {
  const std::vector<Schedule::Point>& points = workload.rate.points;
  const auto top = std::ranges::adjacent_find(points, [](const Schedule::Point& a, const Schedule::Point& b) {
    return a.per_second > 0 && b.per_second <= a.per_second;
  });
  if (points.empty()) return workload.from;
  return std::max(workload.from, top != points.end() ? top->at : points.back().at);
}

double rate_of(const WorkloadOptions& workload, Time time, const Model& model) {
  return workload.rate_at(std::clamp<Time>(time, Time{}, model.duration - Duration(1)),
                          model.least_latency());
}

/// Returns the rate of `old` shortly before `heir` starts.
double rate_before(const WorkloadOptions& old, const WorkloadOptions& heir, const Model& model) {
  const Time start = start_of(heir);
  return std::max(rate_of(old, start - kHandover, model), rate_of(old, start - Duration(1), model));
}

std::vector<std::string> key_names_of(const WorkloadOptions& workload) {
  return workload.literal_keys.empty() ? std::vector{workload.key_pattern} : workload.literal_keys;
}

bool has_like_keys(const WorkloadOptions& a, const WorkloadOptions& b) {
  return a.keys == b.keys && a.zipf == b.zipf && a.zipf_offset == b.zipf_offset;
}

/// Returns whether `old` loses at least half of its traffic while `heir` rises. If their keys differ only in
/// name, the two may overlap for any time.
bool gives_way(const WorkloadOptions& old, const WorkloadOptions& heir, const Model& model) {
  if (old.trace || heir.trace || start_of(old) >= start_of(heir)) return false;
  const Time risen = risen_at(heir) + kHandover;
  const Time after = std::min(has_like_keys(old, heir) ? kNever : risen, heir.until - Duration(1));
  const double before = rate_before(old, heir, model);
  return before > 0 && rate_of(old, after, model) <= before / 2;
}

/// Returns the workload that `heir` takes over from. Of several, it is the one that is most like it.
std::optional<WorkloadId> predecessor_of(const WorkloadOptions& heir, const Model& model) {
  const auto unlikeness = [&](WorkloadId id) {
    const WorkloadOptions& old = model.workloads[id];
    return std::tuple(!has_like_keys(old, heir), old.mix != heir.mix,
                      std::abs(rate_before(old, heir, model) - rate_of(heir, risen_at(heir), model)));
  };
  std::optional<WorkloadId> best;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    if (gives_way(model.workloads[id], heir, model) && (!best || unlikeness(id) < unlikeness(*best)))
      best = id;
  }
  return best;
}

/// Returns `kept`, which is what the control has of `old`, at the times of `heir`. Whatever traffic the heir
/// has beyond the old one's is a spike, and is left out.
WorkloadOptions carried_on(WorkloadOptions kept, const WorkloadOptions& old, const WorkloadOptions& heir,
                           const Model& model) {
  const double before = rate_before(old, heir, model);
  const bool stops_at_once =
      old.until < model.duration && rate_of(old, old.until - Duration(1), model) >= before;
  if (kept.from != kNever) kept.from = stops_at_once ? std::max(heir.from, old.until) : heir.from;
  kept.name = heir.name;
  kept.until = heir.until;
  if (kept.closed) return kept;
  const double share = std::min(1.0, kept.rate.peak() / rate_of(heir, risen_at(heir), model));
  kept.rate = heir.closed ? Schedule{{{Time{}, before}}} : heir.rate;
  for (Schedule::Point& point : kept.rate.points) point.per_second *= heir.closed ? 1 : share;
  return kept;
}

}  // namespace

Model without_events(Model model) {
  if (const auto& stretch = model.stretch) {
    Model control = model_of({without_events(stretch->whole), stretch->from, stretch->until});
    control.step = model.step;
    return control;
  }
  std::vector<WorkloadId> by_start(model.workloads.size());
  std::iota(by_start.begin(), by_start.end(), WorkloadId{0});
  std::ranges::stable_sort(by_start, {}, [&](WorkloadId id) { return start_of(model.workloads[id]); });
  std::vector<WorkloadOptions> kept = model.workloads;
  for (const WorkloadId id : by_start) {
    const WorkloadOptions& own = model.workloads[id];
    if (own.from == Time{}) continue;
    if (const auto old = predecessor_of(own, model)) {
      kept[id] = carried_on(kept[*old], model.workloads[*old], own, model);
    } else {
      kept[id].from = kNever;
    }
  }
  model.workloads = std::move(kept);
  model.events.clear();
  return model;
}

void date_takeovers(Model& model) {
  for (WorkloadOptions& workload : model.workloads) {
    const auto old = start_of(workload) < model.duration ? predecessor_of(workload, model) : std::nullopt;
    if (old && key_names_of(workload) != key_names_of(model.workloads[*old]))
      workload.from = start_of(workload);
  }
}

}  // namespace stampede
