#include "import/server_load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/units.hpp"

namespace stampede {
namespace {

constexpr std::array kCounters{
    &ServerCounters::hits,           &ServerCounters::misses,      &ServerCounters::existence_checks,
    &ServerCounters::other_checks,   &ServerCounters::touch_hits,  &ServerCounters::touch_misses,
    &ServerCounters::renewing_reads, &ServerCounters::stores,      &ServerCounters::pieces,
    &ServerCounters::deletes,        &ServerCounters::changes,     &ServerCounters::evictions,
    &ServerCounters::expirations,    &ServerCounters::cpu_seconds, &ServerCounters::commands};

using Dumps = std::vector<StatsDump>;

/// Dumps of one server are taken a minute apart, and those of several servers within seconds.
bool seem_of_two_servers(const StatsDump& a, const StatsDump& b) {
  constexpr double kLeastSeconds = 10;
  return a.may_share_identity && b.uptime - a.uptime < kLeastSeconds;
}

/// Where the dumps of one identity seem to be of several servers, the names of their files tell these apart.
std::vector<Dumps> by_named_server(const Dumps& dumps, std::span<const TopologyServer> servers) {
  if (servers.empty() || std::ranges::adjacent_find(dumps, seem_of_two_servers) == dumps.end())
    return {dumps};
  std::map<std::optional<std::size_t>, Dumps> named;
  for (const StatsDump& dump : dumps)
    named[server_of_file(servers, dump.origin.file, dump.address)].push_back(dump);
  std::vector<Dumps> groups;
  groups.reserve(named.size());
  for (auto& [server, own] : named) groups.push_back(std::move(own));
  return groups;
}

void check_is_one_server(const Dumps& dumps) {
  const auto first = std::ranges::adjacent_find(dumps, seem_of_two_servers);
  if (first == dumps.end()) return;
  throw InputError(
      first[1].origin,
      fmt::format("this dump and one in {} may be of two containers that started in the same second; "
                  "give each node's dumps a minute apart, in a file that has its name in the topology",
                  first->origin.file));
}

/// The dumps are of one server, in order of time.
ServerCounters rates_of(const std::vector<StatsDump>& dumps) {
  const StatsDump& last = dumps.back();
  const StatsDump first = dumps.size() > 1 ? dumps.front() : StatsDump{};
  const double seconds = first.clock && last.clock ? *last.clock - *first.clock : last.uptime - first.uptime;
  if (seconds < 0.5) {
    throw InputError(last.origin,
                     dumps.size() > 1
                         ? "two dumps of this server are less than a second apart; take them a minute apart"
                         : "the server has only just started; take the dump under its usual load");
  }
  ServerCounters rates;
  for (const auto count : kCounters) rates.*count = (last.totals.*count - first.totals.*count) / seconds;
  if (std::ranges::any_of(kCounters, [&](auto count) { return rates.*count < 0; })) {
    throw InputError(last.origin,
                     fmt::format("a counter is lower here than in {}, so the server was restarted or its "
                                 "statistics were reset; give only one of the two dumps",
                                 first.origin.file));
  }
  // Commands that only the later dump counts would all be taken for recent ones.
  if (first.contents.counts_writes != last.contents.counts_writes && dumps.size() > 1 &&
      first.totals.hits > 0)
    rates.existence_checks = rates.other_checks = rates.renewing_reads = rates.stores = rates.pieces =
        rates.deletes = rates.changes = 0;
  return rates;
}

/// A `gat` that misses is followed by a fill, and a `touch` is not.
void take_gats_for_reads(ServerCounters& rates) {
  const double touches = rates.touch_hits + rates.touch_misses;
  if (rates.stores - rates.misses < rates.touch_misses / 2) {
    rates.changes += touches;
    return;
  }
  rates.hits += rates.touch_hits;
  rates.misses += rates.touch_misses;
  rates.renewing_reads += touches;
}

/// A check that misses and is never filled is no read. One that is filled stands for the read that it guards.
void take_checks_from_reads(ServerCounters& rates) {
  const double checks = rates.existence_checks + rates.other_checks;
  const double reads = std::max(0.0, rates.hits + rates.misses - checks);
  const double unfilled = std::clamp(rates.misses - rates.stores - rates.pieces, 0.0, checks);
  rates.misses -= unfilled;
  const double guards = std::clamp(rates.existence_checks - unfilled - reads, 0.0, rates.misses);
  rates.hits = std::max(0.0, reads + guards - rates.misses);
  rates.changes += checks - guards;
}

/// A miss that no whole store answers is filled in pieces, often after a delete. Such deletes cause no miss,
/// which shows where expiry and eviction explain the misses.
void take_pieces_from_writes(ServerCounters& rates) {
  const double in_pieces = std::clamp(rates.misses - rates.stores, 0.0, rates.pieces);
  const double clearing = std::min({rates.deletes, in_pieces, rates.expirations + rates.evictions});
  rates.deletes -= clearing;
  rates.changes += clearing + rates.pieces - in_pieces;
}

ServerActivity activity_of(ServerCounters rates, bool counts_writes) {
  take_gats_for_reads(rates);
  take_checks_from_reads(rates);
  take_pieces_from_writes(rates);
  // Every item that left was stored once.
  const double stores = counts_writes ? rates.stores : rates.evictions + rates.expirations;
  return {.reads = rates.hits + rates.misses,
          .misses = rates.misses,
          .updates = std::max(0.0, stores - rates.misses),
          .deletes = rates.deletes,
          .cache_only = rates.changes,
          .renewing_reads = rates.renewing_reads,
          .evictions = rates.evictions,
          .expirations = rates.expirations,
          .cpu_seconds = rates.cpu_seconds};
}

/// An average since the start is brought up to the rate at the moment of the dump, if that is clearly higher.
ServerLoad load_of_server(const std::vector<StatsDump>& dumps) {
  constexpr double kClearlyHigher = 1.2;
  const StatsDump& last = dumps.back();
  const ServerCounters rates = rates_of(dumps);
  const ServerActivity average = activity_of(rates, last.contents.counts_writes);
  const double rise =
      ratio(last.recent_commands, rates.commands > 0 ? rates.commands : average.reads).value_or(0);
  ServerLoad load{.contents = last.contents, .address = last.address, .is_since_start = dumps.size() == 1};
  load.per_second.add(average, load.is_since_start && rise > kClearlyHigher ? rise : 1);
  for (const StatsDump& dump : dumps) {
    if (std::ranges::count(load.files, dump.origin.file) == 0) load.files.push_back(dump.origin.file);
  }
  if (load.per_second.reads == 0)
    throw InputError(last.origin, "the server had no reads; take the dump under its usual load");
  if (load.contents.items < 1)
    throw InputError(last.origin,
                     "the dump shows no keys; wanted the whole reply of a server that is in use");
  if (load.contents.items > 1e9 || load.per_second.requests() > 1e8)
    throw InputError(last.origin,
                     "the dump exceeds the limits for one server: 10^9 items, and 10^8 requests a second");
  return load;
}

}  // namespace

void ServerActivity::add(const ServerActivity& other, double factor) {
  for (const auto rate :
       {&ServerActivity::reads, &ServerActivity::misses, &ServerActivity::updates, &ServerActivity::deletes,
        &ServerActivity::cache_only, &ServerActivity::renewing_reads, &ServerActivity::evictions,
        &ServerActivity::expirations, &ServerActivity::cpu_seconds})
    this->*rate += factor * other.*rate;
}

std::vector<ServerLoad> server_loads(std::vector<StatsDump> dumps, std::span<const TopologyServer> servers) {
  const Origin origin = dumps.front().origin;
  std::erase_if(dumps, [](const StatsDump& dump) { return dump.is_of_replica; });
  if (dumps.empty()) throw InputError(origin, "this is the dump of a replica; take one of its master");
  std::ranges::stable_sort(dumps, {},
                           [](const StatsDump& dump) { return std::tie(dump.uptime, dump.clock); });
  std::map<std::string, std::vector<StatsDump>> by_server;
  for (const StatsDump& dump : dumps) by_server[dump.identity].push_back(dump);
  std::vector<ServerLoad> loads;
  for (const auto& [identity, alike] : by_server) {
    for (const Dumps& own : by_named_server(alike, servers)) {
      check_is_one_server(own);
      loads.push_back(load_of_server(own));
    }
  }
  return loads;
}

}  // namespace stampede
