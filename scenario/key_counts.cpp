#include "scenario/key_counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/wording.hpp"
#include "models/fluid/population.hpp"
#include "models/fluid/steady_cache.hpp"

namespace stampede {
namespace {

KeyFamily family_of(const Model& model, WorkloadId id) {
  const WorkloadOptions& own = model.workloads[id];
  const CacheOptions& cache = model.cache.value();
  const Delay& query = model.read_service(id);
  KeyFamily family{.rates = rates_per_request(model, id) * own.rate_at(Time{}, model.least_latency()),
                   .classes = own.popularity,
                   .keys = own.hit_ratio ? 1 : static_cast<double>(own.keys),
                   .zipf = own.zipf,
                   .zipf_offset = own.zipf_offset,
                   .fills = model.fills(id),
                   .ttl = seconds_or_eternity(model.ttl(id)) *
                          (model.ttl(id) < kNever ? 1 - cache.lifetime.jitter / 2 : 1),
                   .renews = model.renews(id),
                   .item_weight = item_weight(cache.capacity, own),
                   .delay = {4 * to_seconds(model.clients.network.mean()), to_seconds(query.mean()),
                             !query.is_constant(), cache.leases}};
  // A read of several keys hits if all of them do.
  if (own.hit_ratio) family.hit_ratio = std::pow(*own.hit_ratio, 1.0 / own.keys_per_read);
  if (own.trace || !own.cache.is_used) family.rates = {};
  return family;
}

CacheLoad load_of(const Model& model) {
  const CacheOptions& cache = model.cache.value();
  CacheLoad load{.retention = retention_of(cache.eviction->name).value_or(Retention::recency)};
  if (cache.capacity)
    load.capacity = static_cast<double>(cache.capacity->amount) * static_cast<double>(cache.members.size()) /
                    cache.copies;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) load.families.push_back(family_of(model, id));
  return load;
}

void check_is_solvable(const Field& keys, const Model& model, WorkloadId id) {
  const auto refuse_if = [&](bool holds, std::string_view why) {
    if (holds) keys.fail(fmt::format("a hit ratio cannot give the number of keys {}; write the number", why));
  };
  refuse_if(id >= count_of(model.workloads) || !model.workloads[id].hit_ratio,
            "of a workload that the file does not state");
  refuse_if(!model.fills(id), "unless the file has a cache that the workload fills");
  refuse_if(family_of(model, id).rates.reads == 0, "of a workload with no reads at 0 s");
  refuse_if(model.clients.local_cache.has_value(), "behind a local cache");
  refuse_if(model.has_trace(), "beside a trace");
  const auto shares_keys = [&](const WorkloadOptions& w) {
    return w.literal_keys.empty() && w.key_pattern == model.workloads[id].key_pattern;
  };
  refuse_if(std::ranges::count_if(model.workloads, shares_keys) > 1, "that another workload asks for too");
  const CacheOptions& cache = model.cache.value();
  refuse_if(cache.capacity && !retention_of(cache.eviction->name),
            fmt::format("under {}", cache.eviction->name));
}

std::uint64_t solved_count(const Field& keys, const CacheLoad& load, WorkloadId id) {
  constexpr double kTolerance = 0.002;
  const SteadyCache cache = steady_cache(load);
  const auto is_deleted = [](const KeyFamily& family) {
    return family.rates.uses() > 0 && family.rates.deletes > 0;
  };
  if (cache.is_full && load.retention == Retention::admission &&
      std::ranges::any_of(load.families, is_deleted))
    keys.fail(
        "a full cache that refuses stores loses its hot keys to deletes, so its hit ratio depends on when it "
        "filled; write the number of keys");
  const SteadyFamily& solved = cache.families[id];
  const double wanted = load.families[id].hit_ratio.value();
  if (solved.hit_ratio < wanted - kTolerance)
    keys.fail(
        fmt::format("no number of keys hits so often, as {} {}; lower the hit ratio, or allow for fewer "
                    "writes or a longer TTL",
                    solved.keys < 2 ? "even one key gives" : "the nearest gives", percent(solved.hit_ratio)));
  if (solved.hit_ratio > wanted + kTolerance)
    keys.fail(
        fmt::format("no number of keys misses so often at a zipf of {}, as the nearest gives {}; lower "
                    "`zipf`, or state a smaller `capacity` or a shorter `ttl` in [cache], since overrides "
                    "and choices do not count here",
                    rounded(load.families[id].zipf), percent(solved.hit_ratio)));
  return static_cast<std::uint64_t>(std::llround(solved.keys));
}

}  // namespace

/// The resolved scenario keeps the hit ratio only if that would give the same count again.
void solve_key_counts(const Field& workloads, const StatedModel& stated, Model& model) {
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    WorkloadOptions& workload = model.workloads[id];
    if (!workload.hit_ratio) continue;
    const Field keys = workloads.item(id).table("workload")["keys"];
    const Model own = stated(id);
    check_is_solvable(keys, own, id);
    const CacheLoad load = load_of(own);
    workload.keys = solved_count(keys, load, id);
    if (!model.cache || load != load_of(model)) keys.restate_whole(std::to_string(workload.keys));
  }
}

}  // namespace stampede
