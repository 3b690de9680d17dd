#include "experiments/estimate/omissions.hpp"

#include <algorithm>

#include "experiments/estimate/population.hpp"

namespace stampede {
namespace {

struct Omission {
  bool applies;
  std::string_view what;
};

bool has_overlapping_laws(const std::vector<WorkloadOptions>& workloads) {
  return std::ranges::any_of(workloads, [&](const WorkloadOptions& a) {
    return std::ranges::any_of(workloads, [&](const WorkloadOptions& b) {
      const bool may_overlap = !a.literal_keys.empty() || a.key_pattern == b.key_pattern;
      return !a.trace && !b.trace && may_overlap && !have_one_law(a, b);
    });
  });
}

bool has_queue_limit(const TierOptions& tier) {
  return tier.station.queue_limit != StationOptions{}.queue_limit;
}

std::vector<Omission> cache_omissions(const Model& model, const CacheOptions& cache) {
  return {
      {!cache.eviction->keeps_most_recent && cache.capacity, "cache.eviction (taken as lru)"},
      {cache.lifetime.ttl != kNever && (model.has_events() || !model.starts_warm),
       "the waves in which items filled together expire together"},
      {cache.lifetime.grace > Duration{}, "cache.grace"},
      {cache.early_refresh > 0, "cache.early_refresh"},
      {cache.copies > 1, "cache.copies (they take room, but no read fails over to them)"},
      {cache.gutter.has_value(), "cache.gutter"},
      {cache.bandwidth.has_value(), "cache.bandwidth"},
      {has_queue_limit(cache), "cache.queue_limit"},
      {cache.partitioner.kind->name == "bounded-load", "bounded-load's spilling"},
      {has_overlapping_laws(model.workloads), "keys that workloads of different popularity share"},
  };
}

std::vector<Omission> other_omissions(const Model& model) {
  const ClientOptions& clients = model.clients;
  const auto any_workload = [&](auto holds) { return std::ranges::any_of(model.workloads, holds); };
  const auto any_event = [&](auto holds) { return std::ranges::any_of(model.events, holds); };
  return {
      {model.has_trace(), "a trace's order, bursts and TTLs (it is taken as `describe` sums it up)"},
      {any_workload([](const WorkloadOptions& w) { return w.closed.has_value(); }),
       "how queues and events slow a closed loop"},
      {any_workload([](const WorkloadOptions& w) { return w.stock.has_value(); }), "a workload's stock"},
      {clients.timeout != kNever, "clients.timeout"},
      {clients.cache_timeout != kNever, "clients.cache_timeout"},
      {clients.retry.attempts > 1, "clients.retry"},
      {clients.breaker.has_value(), "clients.breaker"},
      {clients.local_cache.has_value(), "clients.local_cache"},
      {clients.view_delay.mean() > Duration{}, "clients.view_delay"},
      {has_queue_limit(model.database), "database.queue_limit"},
      {model.database.row_lock, "database.row_lock"},
      {model.database.replicas > 0, "database.replicas"},
      {model.database.bandwidth.has_value(), "database.bandwidth"},
      {!model.database.throughput.empty(), "database.throughput (only its best is taken)"},
      {!model.hot_keys.empty(), "the remedies for hot keys"},
      {any_event([](const EventOptions& e) { return e.action == Action::throttle; }), "throttles"},
      {any_event([](const EventOptions& e) {
         return e.rebalance.kind != nullptr && e.rebalance.kind->name == "ramp";
       }),
       "how the cache nodes' loads shift during a ramp"},
      {any_event([](const EventOptions& e) { return e.hangs; }), "the wait for a node that hangs"},
      {any_event([](const EventOptions& e) {
         return e.tier == Tier::database && (e.action == Action::crash || e.action == Action::restart);
       }),
       "the requests that fail while a database node is down"},
      {any_event(
           [](const EventOptions& e) { return e.rebalance.kind != nullptr && e.rebalance.kind->moves_data; }),
       "the time and the load of a migration"},
  };
}

}  // namespace

std::vector<std::string_view> omissions_in(const Model& model) {
  std::vector<Omission> all = model.cache ? cache_omissions(model, *model.cache) : std::vector<Omission>();
  std::ranges::copy(other_omissions(model), std::back_inserter(all));
  std::vector<std::string_view> found;
  for (const Omission& omission : all) {
    if (omission.applies) found.push_back(omission.what);
  }
  return found;
}

}  // namespace stampede
