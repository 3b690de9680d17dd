#include "results/summary/saturation.hpp"

#include <algorithm>

#include "results/judgement/measures.hpp"

namespace stampede {

std::vector<Saturation> saturations(const Recording& run) {
  std::vector<Saturation> periods;
  for (std::size_t node = 0; node < run.nodes.size(); ++node) {
    for (const NodeSample& sample : run.nodes[node]) {
      if (sample.utilization < static_cast<float>(kSaturated)) continue;
      const Time start = run.start_of(sample.window);
      const bool goes_on = !periods.empty() && periods.back().node == node &&
                           periods.back().start + periods.back().length == start;
      if (!goes_on) periods.push_back({static_cast<NodeId>(node), start, Duration{}, 0});
      periods.back().length += run.length_of(sample.window);
      periods.back().queue_max = std::max(periods.back().queue_max, sample.queue_max);
    }
  }
  std::ranges::stable_sort(periods, {}, &Saturation::start);
  return periods;
}

}  // namespace stampede
