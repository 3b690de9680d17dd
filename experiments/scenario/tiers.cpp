#include <fmt/core.h>

#include "experiments/scenario/sections.hpp"

namespace stampede {
namespace {

void read_tier(const Section& table, Partitioners partitioners, TierOptions& tier) {
  const Field nodes = table["nodes"];
  tier.members = nodes.is_number() ? std::vector<Member>(nodes.count(1, kMostMembers)) : read_members(nodes);
  if (const auto zones = table.find("zones")) tier.zones = read_names(*zones);
  const Field partitioner = table["partitioner"];
  tier.partitioner = read_policy(partitioner, "partitioner", partitioners, "ring");
  tier.origin = partitioner.is_default() ? nodes.origin() : partitioner.origin();
  tier.station.concurrency = static_cast<std::uint32_t>(table["concurrency"].count(1, 1'000'000'000));
  tier.service = read_delay(table["service"]);
  if (const auto limit = table.find("queue_limit"))
    tier.station.queue_limit = static_cast<std::uint32_t>(limit->count(0, 1'000'000'000));
  if (const auto bandwidth = table.find("bandwidth")) {
    if ((tier.bandwidth = bandwidth->size()) == 0U) bandwidth->want("a size above 0");
  }
}

/// A trace may bring TTLs of its own.
void read_lifetime(const Section& table, bool has_trace, CacheOptions& cache) {
  if (const auto ttl = table.find("ttl")) cache.lifetime.ttl = ttl->time_or_never();
  const auto needing_ttl = [&](std::string_view key, bool is_on) {
    if (is_on && cache.lifetime.ttl == kNever && !has_trace)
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
  read_lifetime(table, model.has_trace(), cache);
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
      table["service"].want("a time above 0, for `throughput` to stretch");
  }
  if (const auto field = table.find("replicas")) {
    const Section replicas = field->table("replicas");
    database.replicas = static_cast<std::uint32_t>(replicas["count"].count(0, 1000));
    database.replica_lag = read_delay(replicas["lag"]);
  }
}

}  // namespace stampede
