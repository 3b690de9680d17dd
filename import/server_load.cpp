#include "import/server_load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <tuple>

#include "scenario/draft.hpp"

namespace stampede {
namespace {

constexpr std::array kActivities{&ServerActivity::hits,       &ServerActivity::misses,
                                 &ServerActivity::stores,     &ServerActivity::deletes,
                                 &ServerActivity::increments, &ServerActivity::evictions,
                                 &ServerActivity::expirations};
constexpr std::array kAmounts{&ServerContents::items,      &ServerContents::bytes,
                              &ServerContents::most_bytes, &ServerContents::mean_ttl_left,
                              &ServerContents::threads,    &ServerContents::replicas};

/// Dumps of one server are taken a minute apart, and those of several servers within seconds.
void check_is_one_server(const std::vector<StatsDump>& dumps) {
  constexpr double kLeastSeconds = 10;
  const auto first = std::ranges::adjacent_find(dumps, [](const StatsDump& a, const StatsDump& b) {
    return a.may_share_identity && b.uptime - a.uptime < kLeastSeconds;
  });
  if (first == dumps.end()) return;
  throw InputError(
      first[1].origin,
      fmt::format("this dump and one in {} may be of two containers that started in the same second; "
                  "give the dumps of only one of them, a minute apart",
                  first->origin.file));
}

/// The dumps are of one server, in order of time.
ServerActivity rates_of(const std::vector<StatsDump>& dumps) {
  const StatsDump& last = dumps.back();
  const StatsDump first = dumps.size() > 1 ? dumps.front() : StatsDump{};
  const double seconds = first.clock && last.clock ? *last.clock - *first.clock : last.uptime - first.uptime;
  if (seconds < 0.5) {
    throw InputError(last.origin,
                     dumps.size() > 1
                         ? "two dumps of this server are less than a second apart; take them a minute apart"
                         : "the server has only just started; take the dump under its usual load");
  }
  ServerActivity rates;
  for (const auto count : kActivities) rates.*count = (last.totals.*count - first.totals.*count) / seconds;
  if (std::ranges::any_of(kActivities, [&](auto count) { return rates.*count < 0; })) {
    throw InputError(last.origin,
                     fmt::format("a counter is lower here than in {}, so the server was restarted or its "
                                 "statistics were reset; give only one of the two dumps",
                                 first.origin.file));
  }
  // Commands that only the later dump counts would all be taken for recent ones.
  if (first.contents.counts_writes != last.contents.counts_writes && dumps.size() > 1 &&
      first.totals.hits > 0)
    rates.stores = rates.deletes = rates.increments = 0;
  return rates;
}

std::string source_of(const std::vector<StatsDump>& dumps) {
  std::vector<std::string> names;
  for (const StatsDump& dump : dumps) {
    std::string name = toml_string(std::filesystem::path(dump.origin.file).filename().string());
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  if (names.size() > 2) return fmt::format("from {} and {} more", names.front(), names.size() - 1);
  return fmt::format("from {}", fmt::join(names, " and "));
}

}  // namespace

ServerLoad server_load(std::vector<StatsDump> dumps) {
  const Origin origin = dumps.front().origin;
  const bool has_replicas =
      std::erase_if(dumps, [](const StatsDump& dump) { return dump.is_of_replica; }) > 0;
  if (dumps.empty()) throw InputError(origin, "this is the dump of a replica; take one of its master");
  std::ranges::stable_sort(dumps, {},
                           [](const StatsDump& dump) { return std::tie(dump.uptime, dump.clock); });
  std::map<std::string, std::vector<StatsDump>> by_server;
  for (const StatsDump& dump : dumps) by_server[dump.identity].push_back(dump);
  ServerLoad load{.contents = dumps.back().contents,
                  .servers = static_cast<double>(by_server.size()),
                  .source = source_of(dumps),
                  .leaves_out_replicas = has_replicas};
  for (const auto amount : kAmounts) load.contents.*amount = 0;
  for (const auto& [identity, own] : by_server) {
    check_is_one_server(own);
    const ServerActivity rates = rates_of(own);
    for (const auto count : kActivities) load.per_second.*count += rates.*count / load.servers;
    for (const auto amount : kAmounts) load.contents.*amount += own.back().contents.*amount / load.servers;
    load.is_since_start = load.is_since_start || own.size() == 1;
  }
  if (load.reads() == 0)
    throw InputError(dumps.back().origin, "the server had no reads; take the dump under its usual load");
  if (load.contents.items < 1)
    throw InputError(dumps.back().origin,
                     "the dump shows no keys; wanted the whole reply of a server that is in use");
  if (load.contents.items > 1e9 ||
      load.reads() + load.per_second.stores + load.per_second.deletes + load.per_second.increments > 1e8)
    throw InputError(dumps.back().origin,
                     "the dump exceeds the limits for one server: 10^9 items, and 10^8 requests a second");
  return load;
}

}  // namespace stampede
