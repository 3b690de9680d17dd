#include "import/server_draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "import/imported_cluster.hpp"
#include "models/options/tier.hpp"

namespace stampede {
namespace {

/// A server that works is taken to have at least a tenth of its time to spare.
constexpr double kMostUtilization = 0.9;

/// Returns the eviction policy that stands for Redis's `maxmemory_policy`. A `volatile-` policy evicts only
/// items that have a TTL. Evicting at random hits as often as FIFO (Gelenbe, 1973), and so does evicting by
/// a TTL that all items share.
std::string_view eviction_of(const ServerContents& contents) {
  const std::string& policy = contents.eviction_policy;
  if (policy.empty() || contents.most_bytes == 0) return "lru";
  if (policy == "noeviction" || (policy.starts_with("volatile-") && !contents.has_expiring_items))
    return "none";
  if (policy.ends_with("-lfu")) return "lfu";
  return policy.ends_with("-lru") ? "lru" : "fifo";
}

/// A full server that refuses stores lacks room, as one that evicts does.
MissCause main_cause_of_misses(const ClusterLoad& load) {
  constexpr double kFull = 0.95;
  const ServerActivity& rates = load.whole();
  const ServerContents& contents = load.contents();
  if (eviction_of(contents) == "none" && contents.bytes > kFull * contents.most_bytes)
    return MissCause::eviction;
  if (rates.evictions > std::max(rates.expirations, rates.misses / 100)) return MissCause::eviction;
  return rates.expirations > rates.misses / 10 ? MissCause::expiry : MissCause::new_keys;
}

/// An item's overhead is not known, so the capacity is counted in items like those that are there.
double write_capacity(const ClusterLoad& load, MissCause cause, ScenarioDraft& draft) {
  const ServerContents& contents = load.contents();
  const bool has_limit = contents.most_bytes > 0 && contents.bytes > 0;
  double room = has_limit ? std::max(contents.most_bytes / contents.bytes, 1.0) : 2;
  std::string source = has_limit
                           ? load.source(fmt::format("items, of which the server holds {:.0f}%", 100 / room))
                           : guess("items; the server has no limit, and holds half as many");
  if (cause == MissCause::eviction) {
    room = 1;
    source = load.source(fmt::format("the items of a full server, in {:.0f} MiB", contents.bytes / 0x1p20));
  }
  double nodes = 0;
  for (const TopologyServer& server : load.servers()) nodes += static_cast<double>(server.names.size());
  const double on_each_node = std::clamp(std::round(room * load.items() / nodes), 1.0, 4e9);
  draft.cache.set("capacity", toml_count(on_each_node), source);
  return on_each_node * nodes;
}

/// Only LRU starts warm without a list of the items. The number of keys is solved for whichever is written.
Retention write_eviction(const ClusterLoad& load, ScenarioDraft& draft) {
  constexpr double kMostListedItems = 5e6;
  const std::string_view eviction = eviction_of(load.contents());
  if (eviction == "lru") return Retention::recency;
  if (load.items() > kMostListedItems && eviction != "none") {
    draft.cache.note(fmt::format("LRU stands in for {}, under which so many items would not fit in memory.",
                                 toml_string(load.contents().eviction_policy)));
    return Retention::recency;
  }
  draft.cache.set("eviction", toml_string(eviction), load.source("maxmemory_policy"));
  return retention_of(eviction).value();
}

/// Redis Cluster's own list of nodes has each master's replicas, and comes first.
void write_replicas(const ClusterLoad& load, ScenarioDraft& draft) {
  const ServerContents& contents = load.contents();
  if (draft.cache.has("failover.quorum") || contents.replicas <= 0.5) return;
  draft.cache.set("replicas",
                  fmt::format("{{ count = {:.0f} }}", std::min<double>(contents.replicas, kMostReplicas)),
                  load.source("connected_slaves"));
  if (!contents.is_in_redis_cluster)
    draft.cache.set("failover", R"({ detection = "30s", promotion = "1s" })",
                    guess("Sentinel's default down-after-milliseconds"));
}

/// A server that is nearly idle spends most of its time on its own upkeep, which no load adds to.
void write_service(const ClusterLoad& load, ScenarioDraft& draft) {
  constexpr double kLongestCall = 50e-6;
  constexpr double kUsualCall = 10e-6;
  const double most = kMostUtilization * load.contents().threads / load.busiest_calls();
  const double measured = load.whole().cpu_seconds / load.whole().calls();
  const bool is_measured = measured > 0 && (measured < kLongestCall || busiest_utilization(load) > 0.01);
  draft.cache.set(
      "service", toml_time(std::clamp(is_measured ? measured : kUsualCall, std::min(1e-7, most), most)),
      is_measured ? load.source("the CPU time, divided by the calls") : guess("the CPU time of one call"));
}

}  // namespace

double busiest_utilization(const ClusterLoad& load) {
  return std::min(kMostUtilization, load.whole().cpu_seconds / load.whole().calls() * load.busiest_calls() /
                                        load.contents().threads);
}

ObservedCache add_servers(const ClusterLoad& load, double query_seconds, ScenarioDraft& draft) {
  constexpr double kTravelSeconds = 4 * 100e-6;  // A miss and its fill cross the default network four times.
  const ServerContents& contents = load.contents();
  const MissCause cause = main_cause_of_misses(load);
  const auto servers = static_cast<double>(load.servers().size());
  const ObservedCache cache{
      .rates = load.whole(),
      .cause = cause,
      .items = std::round(load.items()),
      .capacity = write_capacity(load, cause, draft),
      .retention = write_eviction(load, draft),
      .mean_ttl_left = contents.mean_ttl_left,
      // The quietest server, whose load the law is to have, holds none of about so many of the hottest keys.
      .zipf_offset = servers > 1 ? 2 * servers : 0,
      .delay = {kTravelSeconds, query_seconds, true}};
  if (contents.threads > 1)
    draft.cache.set("concurrency", toml_count(contents.threads), load.source("threads"));
  write_service(load, draft);
  if (contents.is_memcached) set_memcached_limit(draft);
  write_replicas(load, draft);
  return cache;
}

}  // namespace stampede
