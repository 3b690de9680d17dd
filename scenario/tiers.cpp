#include <fmt/core.h>

#include <algorithm>

#include "scenario/keys.hpp"
#include "scenario/sections.hpp"

namespace stampede {
namespace {

/// The database's replicas serve reads by default, and the cache's do not.
void read_replica_reads(const Section& table, Tier tier, TierOptions& options) {
  const Field reads = table.get("reads", tier == Tier::database ? "true" : "false");
  options.replicas_serve_reads = reads.flag();
  if (tier == Tier::database) return;
  table.refuse_idle("apply", !reads.flag(),
                    "the load on a replica matters only if it serves reads; set `reads = true`");
  if (!reads.flag()) return;
  reads.limit_support(kNeither);
  if (options.partitioner.kind->bounds_load)
    reads.fail(
        "bounded-load and reads from replicas do not work together, as both choose among a key's nodes");
}

/// Reads the keys of a tier that depend on others.
void finish_tier(const Section& table, Tier tier, Partitioners partitioners, TierOptions& options) {
  const Field partitioner = table["partitioner"];
  options.partitioner = read_policy(partitioner, "partitioner", partitioners, "ring");
  if (tier == Tier::cache && options.partitioner.kind->bounds_load)
    partitioner.limit_support(kNeither, options.partitioner.kind->name);
  const Origin nodes = table["nodes"].origin();
  options.origin = partitioner.is_default() ? nodes : partitioner.origin();
  if (table.has("replicas")) read_replica_reads(table["replicas"].table("replicas"), tier, options);
  if (!options.failover) return;
  const Section failover = table["failover"].table("failover");
  options.failover->full_coverage = tier == Tier::cache && failover["full_coverage"].flag();
  failover.finish("the database");
  table.refuse_idle("failover", options.replicas == 0 && !options.failover->full_coverage,
                    "there is no replica to fail over to; add `replicas = { count = 1 }`");
}

}  // namespace

void read_cache(const Field& field, Partitioners partitioners, Model& model) {
  CacheOptions& cache = model.cache.emplace();
  const Section table = kCacheKeys.read(field, cache);
  finish_tier(table, Tier::cache, partitioners, cache);
  table.refuse_idle("eviction", !cache.capacity && cache.eviction != eviction_kinds().data(),
                    "nothing is evicted; set `capacity`");
  const auto has_own_ttl = [](const WorkloadOptions& w) { return w.trace || w.cache.ttl; };
  const bool expires = cache.lifetime.ttl < kNever || std::ranges::any_of(model.workloads, has_own_ttl);
  for (const auto& [key, is_on] : {std::pair("ttl_jitter", cache.lifetime.jitter > 0),
                                   std::pair("grace", cache.lifetime.grace > Duration{}),
                                   std::pair("early_refresh", cache.early_refresh > 0)})
    table.refuse_idle(key, is_on && !expires, "nothing expires; set `ttl`");
  table["copies"].count(1, std::ssize(cache.members));
  if (cache.copies > 1 && cache.partitioner.kind->bounds_load) {
    table["copies"].fail(
        fmt::format("copies and the {} partitioner do not work together, as both choose among a key's nodes",
                    cache.partitioner.kind->name));
  }
}

void read_database(const Field& field, Partitioners partitioners, Model& model) {
  DatabaseOptions& database = model.database;
  const Section table = kDatabaseKeys.read(field, database);
  finish_tier(table, Tier::database, partitioners, database);
  table.refuse_idle("cancel", database.cancel && model.clients.timeout == kNever,
                    "no query is abandoned; set `clients.timeout`");
  if (table.has("throughput") && database.service.mean() == Duration{})
    table["service"].want("a time above 0, because `throughput` scales it");
}

}  // namespace stampede
