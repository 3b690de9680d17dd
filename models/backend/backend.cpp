#include "models/backend/backend.hpp"

#include <algorithm>

namespace stampede {

namespace {

Duration usual_spacing(const Model& model) {
  constexpr double kTraceRate = 20'000;  // This is a guess, on which only speed depends.
  double rate = 1;
  for (const WorkloadOptions& workload : model.workloads) {
    const bool keeps_own_time = workload.trace && workload.rate.points.empty();
    rate += std::max({workload.highest_rate(model.least_latency()), keeps_own_time ? kTraceRate : 0});
  }
  return from_seconds(1 / rate);
}

Model with_settings_of(const ClusterState& state, Model model) {
  for (const auto& change : state.settings) change->apply_to(model);
  model.clients.count = state.clients.value_or(model.clients.count);
  return model;
}

bool values_matter(const Model& model) {
  return model.has_writes() || model.has_renewals() || model.minds_sizes() ||
         (model.cache && model.cache->early_refresh > 0);
}

}  // namespace

Backend::Backend(const Model& initial, const ClusterState& start, bool records_nodes, Time horizon)
    : model(with_settings_of(start, initial)),
      scheduler(usual_spacing(model), horizon, -model.origin),
      cluster(model, start),
      recorder(model, records_nodes),
      requests(values_matter(model)),
      calls(requests),
      network(model, scheduler, cluster, calls),
      jobs(model.seed, scheduler, requests, calls, network),
      cache_server(model, scheduler, cluster, calls, network, jobs),
      database_server(model, initial.database, scheduler, cluster, calls, network, jobs, recorder) {
  for (Node& node : cluster.nodes()) recorder.watch(node);
}

}  // namespace stampede
