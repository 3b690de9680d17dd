#include "studies/estimate/estimate.hpp"

#include <algorithm>

#include "studies/run/fluid_model.hpp"

namespace stampede {

Estimate estimate(const Experiment& experiment, RunOptions options) {
  options.method = Method::estimate;
  Estimate result{experiment.run(options)};
  const Recording& run = result.run;
  const auto busiest = static_cast<std::size_t>(
      std::ranges::max_element(run.windows, {}, [](const Window& w) { return w.counts(Count::reads); }) -
      run.windows.begin());
  result.miss_ratio_curve =
      miss_ratio_curve(fluid_model_of(experiment), run.start_of(busiest) + run.length_of(busiest) / 2);
  double keys = 0;
  for (const SampledKey& key : experiment.key_sample().keys()) keys += key.keys;
  result.key_shares.resize(run.final_state.nodes.size());
  for (const auto& shard_map : run.final_state.shard_maps.values) {
    for (const SampledKey& key :
         shard_map ? std::span(experiment.key_sample().keys()) : std::span<const SampledKey>())
      result.key_shares[shard_map->owner(key.text)] += key.keys / keys;
  }
  return result;
}

}  // namespace stampede
