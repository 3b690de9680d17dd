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

/// A tier that has replicas fails over to them, unless it is told not to.
void read_failover(const Section& table, Tier tier, TierOptions& options) {
  if (!options.has_replicas() && !table.has("failover") && table.preset("failover").empty()) return;
  const Field field = table.get("failover", "{}");
  if (field.is_off()) return;

  FailoverOptions& failover = options.failover.emplace();
  const Section keys = kFailoverKeys.read(field, failover);
  failover.full_coverage = tier == Tier::cache && keys["full_coverage"].flag();
  failover.needs_quorum = tier == Tier::cache && keys["quorum"].flag();
  keys.finish("the database");
  table.refuse_idle("failover", !options.has_replicas() && !failover.full_coverage && !failover.needs_quorum,
                    "there is no replica to fail over to; add `replicas = { count = 1 }`");
}

/// Reads the keys of a tier that depend on others.
void finish_tier(const Section& table, Tier tier, Partitioners partitioners, TierOptions& options) {
  const Field partitioner = table["partitioner"];
  options.partitioner = read_policy(partitioner, "partitioner", partitioners, "ring");
  if (tier == Tier::cache && options.partitioner.kind->bounds_load)
    partitioner.limit_support(kNeither, options.partitioner.kind->name);
  const Origin nodes = table["nodes"].origin();
  options.origin = partitioner.is_default() ? nodes : partitioner.origin();
  if (table.has("replicas") || options.has_replicas())
    read_replica_reads(table.get("replicas", "{ count = 0 }").table("replicas"), tier, options);
  read_failover(table, tier, options);
}

void read_copies(const Section& table, CacheOptions& cache) {
  const Field copies = table["copies"];
  const std::size_t nodes = cache.members.size();
  cache.copies_to_all = copies.is_word("all");
  if (cache.copies_to_all && nodes > kMostCopies) copies.fail("a key can have at most 100 copies");
  cache.copies = static_cast<std::uint32_t>(
      cache.copies_to_all ? nodes : copies.count(1, static_cast<std::int64_t>(std::min(nodes, kMostCopies))));
  if (cache.copies > 1 && cache.partitioner.kind->bounds_load) {
    copies.fail(
        fmt::format("copies and the {} partitioner do not work together, as both choose among a key's nodes",
                    cache.partitioner.kind->name));
  }
  table.refuse_idle("read_copy", cache.read_copy != ReadCopy::first && !cache.has_copies(),
                    "a key has only one copy; set `copies`");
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
  read_copies(table, cache);
  if (const auto program = table.find("program")) {
    std::vector<std::string_view> names = names_of(programs());
    names.emplace_back("none");
    program->choice("program", names);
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
