#include <fmt/core.h>

#include "scenario/sections.hpp"

namespace stampede {
namespace {

void read_tier(const Section& table, Partitioners partitioners, TierOptions& tier) {
  const Field nodes = table["nodes"];
  tier.members = nodes.is_number() ? std::vector<Member>(nodes.count(1, kMostMembers)) : read_members(nodes);
  if (const auto zones = table.find("zones")) {
    if (zones->is_quoted_number()) zones->want(R"(the zones' names, as ["a", "b"])");
    check_is_one_name(*zones);
    tier.zones = read_names(*zones);
  }
  const Field partitioner = table["partitioner"];
  tier.partitioner = read_policy(partitioner, "partitioner", partitioners, "ring");
  tier.origin = partitioner.is_default() ? nodes.origin() : partitioner.origin();
  tier.station.concurrency = static_cast<std::uint32_t>(table["concurrency"].count(1, 1'000'000'000));
  tier.service = read_delay(table["service"]);
  if (const auto limit = table.find("queue_limit"))
    tier.station.queue_limit = static_cast<std::uint32_t>(limit->count(0, 1'000'000'000));
  if (const auto price = table.find("price")) tier.price = price->number(0, 1e12);
  if (const auto bandwidth = table.find("bandwidth")) {
    if ((tier.bandwidth = bandwidth->size()) == 0U) bandwidth->want("a size above 0");
  }
}

/// The database's replicas serve reads by default, and the cache's do not.
void read_replicas(const Section& table, Tier tier, TierOptions& options) {
  options.replicas = static_cast<std::uint32_t>(table["count"].count(0, 1000));
  options.replica_lag = read_delay(table["lag"]);
  const Field reads = table.get("reads", tier == Tier::database ? "true" : "false");
  options.replicas_serve_reads = reads.flag();
  if (tier == Tier::cache && options.replicas_serve_reads && options.partitioner.kind->bounds_load)
    reads.fail(
        "bounded-load and reads from replicas do not work together, as both choose among a key's nodes");
  const auto apply = table.find("apply");
  if (!apply) return;
  if (tier == Tier::cache && !options.replicas_serve_reads)
    apply->fail(
        "the load on a replica matters only if it serves reads; set `reads = true`, or take this out");
  options.replica_apply = read_delay(*apply);
}

void read_failover(const Section& table, Tier tier, TierOptions& options) {
  options.failover = {table["detection"].time(), table["promotion"].time(),
                      tier == Tier::cache && table["full_coverage"].flag()};
  table.finish("the database");
  if (options.replicas == 0 && !options.failover->full_coverage)
    table.whole().fail(
        "there is no replica to fail over to; add `replicas = { count = 1 }`, or take this out");
}

void read_replication(const Section& table, Tier tier, TierOptions& options) {
  if (const auto replicas = table.find("replicas")) read_replicas(replicas->table("replicas"), tier, options);
  if (const auto failover = table.find("failover")) read_failover(failover->table("failover"), tier, options);
}

/// A trace or a workload may bring TTLs of its own.
void read_lifetime(const Section& table, bool has_other_ttls, CacheOptions& cache) {
  if (const auto ttl = table.find("ttl")) cache.lifetime.ttl = ttl->time_or_never();
  const auto needing_ttl = [&](std::string_view key, bool is_on) {
    if (is_on && cache.lifetime.ttl == kNever && !has_other_ttls)
      table[key].fail("nothing expires; set `ttl`, or take this out");
  };
  needing_ttl("ttl_jitter", (cache.lifetime.jitter = table["ttl_jitter"].number(0, 1)) > 0);
  needing_ttl("grace", (cache.lifetime.grace = table["grace"].time()) > Duration{});
  needing_ttl("early_refresh", (cache.early_refresh = table["early_refresh"].number(0, 1000)) > 0);
}

std::vector<Throughput> read_throughput(const Field& field) {
  std::vector<Throughput> rows;
  for (const Field& row : field.items()) {
    const std::vector<Field> pair = row.items();
    if (pair.size() != 2) row.want("a concurrency and the queries a second at it, as [32, 6000]");
    rows.push_back({static_cast<double>(pair[0].count(1, 1'000'000'000)), pair[1].number(0.001, 1e12)});
    if (rows.size() > 1 && rows.back().concurrency <= rows[rows.size() - 2].concurrency)
      pair[0].want("more than the concurrency before it");
  }
  if (rows.empty()) field.want("at least one row of a load test");
  return rows;
}

}  // namespace

void read_cache(const Section& table, Partitioners partitioners, Model& model) {
  CacheOptions& cache = model.cache.emplace();
  read_tier(table, partitioners, cache);
  if (const auto capacity = table.find("capacity")) cache.capacity = read_capacity(*capacity);
  const Field eviction = table["eviction"];
  cache.eviction = read_policy(eviction, "eviction policy", eviction_kinds()).kind;
  if (!cache.capacity && cache.eviction != eviction_kinds().data())
    eviction.fail("nothing is evicted; set `capacity`, or take this out");
  const auto has_own_ttl = [](const WorkloadOptions& w) { return w.trace || w.cache.ttl; };
  read_lifetime(table, std::ranges::any_of(model.workloads, has_own_ttl), cache);
  cache.fill = table["fill"].flag();
  read_replication(table, Tier::cache, cache);
  cache.leases = table["leases"].flag();

  const Field copies = table["copies"];
  constexpr std::size_t kMostCopies = 100;
  cache.copies = static_cast<std::uint32_t>(
      copies.count(1, static_cast<std::int64_t>(std::min(cache.members.size(), kMostCopies))));
  if (cache.copies > 1 && cache.partitioner.kind->bounds_load) {
    copies.fail(
        fmt::format("copies and the {} partitioner do not work together, as both choose among a key's nodes",
                    cache.partitioner.kind->name));
  }
  if (const auto field = table.find("gutter")) {
    const Section gutter = field->table("gutter");
    cache.gutter = {static_cast<std::uint32_t>(gutter["nodes"].count(1, kMostMembers)),
                    gutter["ttl"].positive_time()};
  }
}

void read_database(const Section& table, Partitioners partitioners, Model& model) {
  constexpr std::array<std::string_view, 2> kOrders{"fifo", "lifo"};
  DatabaseOptions& database = model.database;
  read_tier(table, partitioners, database);
  database.station.newest_first = table["queue"].choice("queue order", kOrders) == 1;
  database.cancel = table["cancel"].flag();
  if (database.cancel && model.clients.timeout == kNever)
    table["cancel"].fail("no query is abandoned; set `clients.timeout`, or take this out");
  database.row_lock = table["row_lock"].flag();
  if (const auto throughput = table.find("throughput")) {
    database.throughput = read_throughput(*throughput);
    if (database.service.mean() == Duration{})
      table["service"].want("a time above 0, because `throughput` scales it");
  }
  if (const auto service = table.find("write_service")) database.write_service = read_delay(*service);
  if (const auto timeout = table.find("statement_timeout"))
    database.statement_timeout = timeout->time_or_never();
  read_replication(table, Tier::database, database);
}

}  // namespace stampede
