#include "studies/run/fluid_model.hpp"

#include <algorithm>

#include "describe/describe.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {
namespace {

/// Returns when a workload has sent this many requests, or `kNever` if it never does.
Time time_after(const WorkloadOptions& workload, double requests) {
  Pacer pacer(workload.rate, workload.from, false, Random(0));
  for (auto left = static_cast<std::uint64_t>(requests); left > 0; --left) pacer.next();
  return pacer.next();
}

/// The fluid model knows no keys, so a flush of some databases loses a share of the items.
void add_flushes(const WorkloadOptions& workload, const TraceDescription& trace, Model& model) {
  for (const DescribedFlush& flush : trace.flushes) {
    const Time at = trace.is_timed ? workload.from + scaled(flush.at, 1 / workload.speed)
                                   : time_after(workload, flush.requests_before);
    if (at >= std::min(workload.until, model.duration)) return;
    model.events.push_back(
        {.name = workload.name, .at = at, .action = Action::flush, .share = {flush.share, flush.share}});
  }
}

void replace_trace(WorkloadOptions& workload, const TraceDescription& trace, Time end) {
  if (!workload.closed && workload.rate.points.empty())
    workload.rate = {{{Time{}, trace.rate.value_or(trace.requests) * workload.speed}}};
  if (!workload.closed) {
    const Time last = time_after(workload, trace.requests);
    // A run ends within a second of its last record. That idle tail must not be taken for the final load.
    if (last + std::chrono::seconds(1) < end) workload.until = std::min(workload.until, last);
  }
  workload.popularity = joint_popularity(trace.stand_ins);
  workload.keys = 0;
  for (const KeyClass& keys : workload.popularity) workload.keys += keys.keys;
  if (workload.keys == 0) workload.keys = Key::kMostIds;
  workload.zipf = 0;
  workload.key_pattern = workload.name + ":" + std::string(kIdPlaceholder);
  workload.mix = trace.mix;
  // One TTL has to stand for all, so it is that of the busiest family of keys.
  const StandIn& busiest = trace.stand_ins.front();
  if (busiest.ttl && !busiest.renews_ttl) workload.cache.ttl = busiest.ttl;
  if (trace.mean_bytes) workload.value_bytes = Distribution::constant(*trace.mean_bytes);
  workload.trace.reset();
}

}  // namespace

/// What a program's defaults switch on matters only when one of its nodes fails.
std::vector<std::string> lacks_of_fluid(const Model& model) {
  const bool has_faults = std::ranges::any_of(model.events, [](const EventOptions& event) {
    return event.tier == Tier::cache && acts_on_tier(event.action) && !changes_membership(event.action) &&
           event.action != Action::flush;
  });
  std::vector<std::string> lacks;
  for (const Feature& feature : model.features) {
    if (!feature.is_estimated && (has_faults || !feature.is_preset)) lacks.push_back(feature.name);
  }
  if (model.has_trace()) lacks.emplace_back("workload.trace");
  if (!model.cache) return lacks;
  if (model.cache->capacity && !model.cache->eviction->keeps_most_recent)
    lacks.emplace_back("cache.eviction");
  const auto has_large_values = [&](const WorkloadOptions& workload) {
    const auto largest = static_cast<double>(model.cache->max_item_size.value());
    return workload.value_bytes.mean_up_to(largest + 1) - workload.value_bytes.mean_up_to(largest) > 1e-4;
  };
  if (model.cache->max_item_size && std::ranges::any_of(model.workloads, has_large_values))
    lacks.emplace_back("cache.max_item_size");
  return lacks;
}

Model fluid_model_of(const Experiment& experiment) {
  constexpr std::int64_t kMostEstimatedWindows = 20'000;
  Model model = experiment.model();
  if (model.duration == kNever)
    model.duration = end_after(experiment.key_sample().last_record(), model.window);
  for (WorkloadOptions& workload : model.workloads) {
    if (!workload.trace) continue;
    const TraceDescription trace = describe_trace(*workload.trace);
    if (model.cache) add_flushes(workload, trace, model);
    replace_trace(workload, trace, model.duration);
  }
  model.window *= 1 + (model.duration - Duration(1)) / model.window / kMostEstimatedWindows;
  if (model.counted_from() >= model.duration) model.warmup -= model.warmup % model.window;
  return model;
}

}  // namespace stampede
