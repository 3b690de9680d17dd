#include "import/servers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/ascii.hpp"
#include "models/partition/members.hpp"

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

std::vector<TopologyServer> servers_of(const Partitioner& partitioner, std::span<const Member> members,
                                       std::span<const std::string> addresses) {
  std::vector<TopologyServer> servers;
  std::map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i].down) continue;
    const auto [place, is_new] = places.try_emplace(addresses[i], servers.size());
    if (is_new) servers.push_back({addresses[i]});
    servers[place->second].names.push_back(members[i].name);
  }
  const std::size_t sampled = std::clamp<std::size_t>(5000 * servers.size(), 100'000, 1'000'000);
  for (std::size_t id = 1; id <= sampled; ++id) {
    const std::string key = fmt::format("hot:{}:record", id);
    const auto place = places.find(addresses[partitioner.owner(key)]);
    if (place == places.end()) continue;
    TopologyServer& server = servers[place->second];
    if (server.key_share == 0) server.own_key = key;
    ++server.key_share;
  }
  for (TopologyServer& server : servers) server.key_share /= static_cast<double>(sampled);
  return servers;
}

std::optional<std::size_t> server_of_file(std::span<const TopologyServer> servers, const std::string& file,
                                          std::string_view address) {
  const auto by_address = best_match(servers, address);
  return by_address ? by_address : best_match(servers, std::filesystem::path(file).filename().string());
}

}  // namespace stampede
