#include "import/traffic_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "describe/stand_in_scenario.hpp"
#include "import/popularity_solver.hpp"
#include "models/options/tier.hpp"

namespace stampede {
namespace {

/// A solved hit ratio further than this from the observed one is pointed out.
constexpr double kHitRatioTolerance = 0.003;
constexpr double kHighestImportedRate = 1e9;

enum class MissCause : std::uint8_t { eviction, expiry, new_keys };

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
MissCause main_cause_of_misses(const ServerLoad& load) {
  constexpr double kFull = 0.95;
  const ServerActivity& rates = load.per_second;
  if (eviction_of(load.contents) == "none" && load.contents.bytes > kFull * load.contents.most_bytes)
    return MissCause::eviction;
  if (rates.evictions > std::max(rates.expirations, rates.misses / 100)) return MissCause::eviction;
  return rates.expirations > rates.misses / 10 ? MissCause::expiry : MissCause::new_keys;
}

void guess_key_pattern(DraftTable& workload) {
  workload.set("key_pattern", R"("user:$id")",
               guess("what your keys look like, since their text decides where they land"));
}

void guess_traffic(ScenarioDraft& draft) {
  DraftTable& workload = draft.add_workload();
  workload.set("rate", "10_000", guess("requests a second"));
  workload.set("keys", "1_000_000", guess("how many keys there are"));
  workload.set("zipf", "0.99", guess("how skewed their popularity is"));
  guess_key_pattern(workload);
}

/// A cluster has `servers` times the keys of one server, and each key has that much less of the traffic.
void multiply_keys(TraceDescription& trace, double servers) {
  for (StandIn& family : trace.stand_ins) {
    for (KeyClass& one : family.popularity)
      one.keys = static_cast<std::uint64_t>(std::min(static_cast<double>(one.keys) * servers, 1e10));
  }
  trace.requests *= servers;
}

/// Writes the part of a scenario that follows from its servers' statistics.
class LoadWriter {
 public:
  LoadWriter(const ServerLoad& load, ClusterSize size, ScenarioDraft& draft)
      : load_(load), size_(size), draft_(draft), cause_(main_cause_of_misses(load)) {
    cache_ = {.hit_ratio = load.hit_ratio(), .items = std::round(load.contents.items * size.servers)};
    write_capacity();
    write_server();
  }

  void write_workload() {
    DraftTable& workload = draft_.add_workload();
    write_rates(workload);
    const SolvedKeys solved = solve();
    const std::string source =
        fmt::format("solved for the hit ratio of {:.2f}% {}", 100 * cache_.hit_ratio, load_.source);
    if (solved.classes.empty()) {
      workload.set("keys", toml_count(solved.keys), source);
      workload.set("zipf", toml_number(solved.zipf),
                   guess("a steeper law with more keys hits as often, and recovers sooner"));
    } else {
      workload.note(
          "The servers neither evict nor expire much, so deletes and keys that are new explain the misses.");
      workload.set("popularity", popularity_text(solved.classes), source + "; the skew is a guess");
    }
    if (load_.contents.bytes > 0)
      workload.set("size", fmt::format("\"{:.0f}B\"", std::clamp(bytes_per_item(), 1.0, 0x1p31)),
                   said("the memory in use, divided by the items"));
    guess_key_pattern(workload);
    if (solved.ttl_seconds < kEternity) {
      draft_.cache.set(
          "ttl", toml_time(solved.ttl_seconds),
          said(cause_ == MissCause::expiry ? "solved for the number of items, since expiry causes the misses"
                                           : "avg_ttl plus the items' mean age"));
    }
    warn_if_off(solved.result.hit_ratio, workload);
  }

  void write_workloads(ImportedCapture& capture) {
    TraceDescription& trace = capture.trace;
    cache_.requests_per_second =
        std::min(size_.servers * load_.reads() / std::max(trace.mix.front(), 0.01), kHighestImportedRate);
    const double hit_ratio = solve_for_cold_keys(trace.stand_ins, trace.requests, cache_);
    add_stand_ins(trace, capture.file, cache_.requests_per_second, said(rate_origin()), draft_);
    draft_.workloads.front().note(
        fmt::format("The number of keys that are too cold for the capture to count is solved for the hit "
                    "ratio of {:.2f}%",
                    100 * cache_.hit_ratio));
    draft_.workloads.front().note(load_.source + ".");
    warn_if_off(hit_ratio, draft_.workloads.front());
  }

 private:
  std::string said(std::string_view how) const { return fmt::format("{}: {}", load_.source, how); }
  double bytes_per_item() const { return load_.contents.bytes / load_.contents.items; }

  std::string rate_origin() const {
    const std::string_view period =
        load_.is_since_start ? "the average since the start" : "between the dumps";
    return size_.servers > 1 ? fmt::format("{}, for {} servers", period, size_.servers) : std::string(period);
  }

  void write_capacity() {
    const ServerContents& contents = load_.contents;
    const bool has_limit = contents.most_bytes > 0 && contents.bytes > 0;
    // An item's overhead is not known, so the capacity is counted in items like those that are there.
    double items =
        has_limit ? std::max(contents.most_bytes / bytes_per_item(), contents.items) : 2 * contents.items;
    std::string source =
        has_limit
            ? said(fmt::format("items, of which the server holds {:.0f}%", 100 * contents.items / items))
            : guess("items; the server has no limit, and holds half as many");
    if (cause_ == MissCause::eviction) {
      items = contents.items;
      source = said(fmt::format("the items of a full server, in {:.0f} MiB", contents.bytes / 0x1p20));
    }
    const double on_each_node = std::clamp(std::round(items * size_.servers / size_.nodes), 1.0, 4e9);
    cache_.capacity = on_each_node * size_.nodes;
    draft_.cache.set("capacity", toml_count(on_each_node), source);
  }

  void write_server() {
    const ServerContents& contents = load_.contents;
    if (contents.threads > 1) draft_.cache.set("concurrency", toml_count(contents.threads), said("threads"));
    if (eviction_of(contents) != "lru")
      draft_.cache.set("eviction", toml_string(eviction_of(contents)), said("maxmemory_policy"));
    if (contents.is_memcached) set_memcached_limit(draft_);
    write_replicas();
    if (load_.leaves_out_replicas)
      draft_.top.note(
          "The dumps of replicas were left out. If clients read from replicas, add those reads to the rate.");
    if (load_.is_since_start)
      draft_.top.note(
          "One dump gives only averages since the server started. Import two, a minute apart at the peak.");
  }

  /// Redis Cluster's own list of nodes has each master's replicas, and comes first.
  void write_replicas() {
    const ServerContents& contents = load_.contents;
    if (draft_.cache.has("failover.quorum")) return;
    const bool is_cluster = contents.is_in_redis_cluster && !draft_.cache.has("partitioner");
    if (is_cluster) draft_.cache.set("partitioner", R"("redis-cluster")", said("cluster_enabled"));
    if (contents.replicas < 1) return;
    draft_.cache.set("replicas",
                     fmt::format("{{ count = {:.0f} }}", std::min<double>(contents.replicas, kMostReplicas)),
                     said("connected_slaves"));
    if (!is_cluster)
      draft_.cache.set("failover", R"({ detection = "30s", promotion = "1s" })",
                       guess("Sentinel's default down-after-milliseconds"));
  }

  void write_rates(DraftTable& workload) {
    const ServerActivity& rates = load_.per_second;
    // A store that answers a miss is a fill. A delete of a key that is in use causes a miss, so deletes
    // beyond the misses must be of other keys.
    const double deletes = std::min(rates.deletes, 0.95 * rates.misses);
    const double updates = std::max(0.0, rates.stores - rates.misses);
    cache_.mix = {load_.reads(), updates > load_.reads() / 1000 ? updates : 0, deletes, rates.increments};
    const double total = std::reduce(cache_.mix.begin(), cache_.mix.end());
    for (double& share : cache_.mix) share /= total;
    cache_.requests_per_second = std::min(total * size_.servers, kHighestImportedRate);
    workload.set("rate", toml_number(cache_.requests_per_second), said(rate_origin()));
    workload.set("mix", mix_text(cache_.mix),
                 load_.contents.counts_writes ? said("stores beyond the misses count as writes")
                                              : guess("only INFO ALL counts the writes"));
    if (updates + rates.increments > load_.reads() / 1000)
      draft_.clients.set("write_policy", R"("update")", said("writes are stored in the cache"));
    if (rates.deletes - deletes > total / 1000) write_other_deletes(rates.deletes - deletes);
  }

  void write_other_deletes(double rate) {
    DraftTable& workload = draft_.add_workload();
    workload.set("name", R"("other-deletes")", "");
    workload.set("rate", toml_number(std::min(rate * size_.servers, kHighestImportedRate)),
                 said("deletes that cause no miss"));
    workload.set("mix", "{ delete = 1.0 }", load_.source);
    workload.set("keys", "1_000_000", guess("keys that are not read"));
  }

  SolvedKeys solve() const {
    if (cause_ == MissCause::expiry) return solve_for_expiry(cache_);
    const auto solver = cause_ == MissCause::eviction ? solve_for_evictions : solve_for_new_keys;
    // Redis's estimate of the TTL is rough, so it is used only if the hit ratio allows it.
    if (load_.contents.mean_ttl_left == 0) return solver(cache_);
    // An item's mean age is as long as the TTL that it has left, unless it is evicted sooner than that.
    const double left = load_.contents.mean_ttl_left;
    const double age = std::min(left, load_.contents.items / std::max(load_.per_second.misses, 1e-9));
    ObservedCache with_ttl = cache_;
    with_ttl.ttl_seconds = std::clamp(left + age, 0.01, 1e8);
    const SolvedKeys solved = solver(with_ttl);
    return std::abs(solved.result.hit_ratio - cache_.hit_ratio) < kHitRatioTolerance ? solved
                                                                                     : solver(cache_);
  }

  void warn_if_off(double hit_ratio, DraftTable& workload) const {
    if (std::abs(hit_ratio - cache_.hit_ratio) < kHitRatioTolerance) return;
    workload.note(fmt::format("EDIT: no number of keys gives that hit ratio. These give about {:.2f}%.",
                              100 * hit_ratio));
  }

  const ServerLoad& load_;
  ClusterSize size_;
  ScenarioDraft& draft_;
  MissCause cause_;
  ObservedCache cache_{};
};

}  // namespace

void add_traffic(const std::optional<ServerLoad>& load, std::optional<ImportedCapture> capture,
                 ClusterSize size, ScenarioDraft& draft) {
  if (capture) {
    multiply_keys(capture->trace, size.servers);
    for (const std::string& warning : capture->trace.warnings)
      draft.top.note("In the capture: " + toml_string(warning));
  }
  if (load) {
    LoadWriter writer(*load, size, draft);
    return capture ? writer.write_workloads(*capture) : writer.write_workload();
  }
  draft.cache.set("capacity", "100_000", guess(R"(items on each node, or bytes as "4GiB")"));
  if (!capture) return guess_traffic(draft);
  add_stand_ins(capture->trace, capture->file, size.servers * capture->trace.rate.value_or(1),
                from_file(capture->file, fmt::format("its rate, times {} for the servers", size.servers)),
                draft);
}

}  // namespace stampede
