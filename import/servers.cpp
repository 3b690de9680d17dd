#include "import/servers.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/ascii.hpp"
#include "base/mix.hpp"
#include "models/partition/members.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {
namespace {

/// Writes all punctuation alike, and at both ends, so that only whole words and numbers match.
std::string between_marks(std::string_view text) {
  std::string marked = "_";
  for (const char c : text) marked += is_ascii_letter(c) || is_ascii_digit(c) ? ascii_lower(c) : '_';
  return marked + '_';
}

/// Returns the length of the longest of the server's names and addresses that the text has.
std::size_t match_of(const TopologyServer& server, const std::string& marked) {
  std::vector<std::string> names = server.names;
  const HostAndPort parts = split_address(server.address);
  names.insert(names.end(), {server.address, std::string(parts.host), std::string(parts.port)});
  std::size_t longest = 0;
  for (const std::string& name : names) {
    if (marked.find(between_marks(name)) != std::string::npos) longest = std::max(longest, name.size());
  }
  return longest;
}

std::optional<std::size_t> best_match(std::span<const TopologyServer> servers, std::string_view text) {
  const std::string marked = between_marks(text);
  std::vector<std::size_t> matches;
  for (const TopologyServer& server : servers) matches.push_back(match_of(server, marked));
  const auto best = std::ranges::max_element(matches);
  return *best > 0 && std::ranges::count(matches, *best) == 1
             ? std::optional<std::size_t>(best - matches.begin())
             : std::nullopt;
}

}  // namespace

void Topology::weigh_by(std::span<const StandIn> families) {
  constexpr std::uint64_t kMostSampled = 200'000;
  for (TopologyServer& server : servers) server.key_share = 0;
  for (const StandIn& family : families) {
    std::uint64_t keys = 0;
    for (const KeyClass& one : family.popularity) keys += one.keys;
    const std::uint64_t sampled = std::min(keys, kMostSampled);
    for (std::uint64_t i = 0; i < sampled; ++i) {
      const std::uint64_t id = 1 + (sampled == keys ? i : mix(i) % keys);
      if (const auto server =
              server_of(boost::replace_first_copy(family.key_pattern, kIdPlaceholder, std::to_string(id))))
        servers[*server].key_share += family.share / static_cast<double>(sampled);
    }
  }
}

Topology topology_of(std::shared_ptr<const Partitioner> partitioner, std::span<const Member> members,
                     std::span<const std::string> addresses) {
  Topology topology;
  std::map<std::string_view, std::size_t> places;
  std::vector<std::optional<std::size_t>> of_members(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i].down) continue;
    const auto [place, is_new] = places.try_emplace(addresses[i], places.size());
    if (is_new) topology.servers.push_back({addresses[i]});
    topology.servers[place->second].names.push_back(members[i].name);
    of_members[i] = place->second;
  }
  topology.server_of = [partitioner = std::move(partitioner), of_members](std::string_view key) {
    return of_members[partitioner->owner(key)];
  };
  for (std::size_t id = 1; id <= 200 * places.size(); ++id) {
    const std::string key = fmt::format("hot:{}:record", id);
    if (const auto server = topology.server_of(key); server && topology.servers[*server].own_key.empty())
      topology.servers[*server].own_key = key;
  }
  const StandIn guessed{
      .key_pattern = std::string(kGuessedKeyPattern), .share = 1, .popularity = {{1'000'000, 1}}};
  topology.weigh_by({&guessed, 1});
  return topology;
}

std::optional<std::size_t> server_of_file(std::span<const TopologyServer> servers, const std::string& file,
                                          std::string_view address) {
  const auto by_address = best_match(servers, address);
  const auto by_name = best_match(servers, std::filesystem::path(file).filename().string());
  // A port alone may be the one inside a container, and not that of the topology.
  return by_address && !(by_name && address.starts_with(':')) ? by_address : by_name;
}

}  // namespace stampede
