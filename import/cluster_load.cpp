#include "import/cluster_load.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>

#include "scenario/draft.hpp"

namespace stampede {

ClusterLoad::ClusterLoad(Topology topology, std::vector<ServerLoad> loads) : topology_(std::move(topology)) {
  if (loads.size() > servers().size())
    throw InputError({loads.back().files.front()},
                     fmt::format("the dumps are of {} servers, and the topology has {}; leave out those of "
                                 "other pools, and those from before a restart",
                                 loads.size(), servers().size()));
  place(std::move(loads));
  add_up();
}

void ClusterLoad::place(std::vector<ServerLoad> loads) {
  std::vector<bool> is_taken(servers().size());
  for (ServerLoad& load : loads) {
    const auto server = server_of_file(servers(), load.files.front(), load.address);
    const bool is_placed = server && !is_taken[*server] && servers()[*server].key_share > 0;
    if (is_placed) is_taken[*server] = true;
    seen_.push_back({std::move(load), server.value_or(0), is_placed,
                     is_placed ? servers()[*server].key_share : 1 / static_cast<double>(servers().size())});
  }
  for (SeenServer& seen : seen_) {
    if (seen.is_placed) continue;
    seen.server = std::find(is_taken.begin(), is_taken.end(), false) - is_taken.begin();
    is_taken[seen.server] = true;
  }
}

void ClusterLoad::weigh_by(std::span<const StandIn> families) {
  topology_.weigh_by(families);
  for (SeenServer& seen : seen_) {
    if (seen.is_placed && servers()[seen.server].key_share > 0)
      seen.key_share = servers()[seen.server].key_share;
  }
  add_up();
}

void ClusterLoad::add_up() {
  whole_ = {};
  items_ = 0;
  double share = 0;
  for (const SeenServer& seen : seen_) share += seen.key_share;
  for (const SeenServer& seen : seen_) {
    whole_.add(seen.per_second, 1 / share);
    items_ += seen.contents.items;
  }
  const auto count = static_cast<double>(seen_.size());
  items_ *= static_cast<double>(servers().size()) / count;
  contents_ = seen_.back().contents;
  for (const auto amount :
       {&ServerContents::items, &ServerContents::bytes, &ServerContents::most_bytes,
        &ServerContents::mean_ttl_left, &ServerContents::threads, &ServerContents::replicas}) {
    contents_.*amount = 0;
    for (const SeenServer& seen : seen_) contents_.*amount += seen.contents.*amount;
    contents_.*amount /= count;
  }
}

/// Servers that differ by no more than chance have no hot spots. Hot keys only hit, so the even part has to
/// keep enough reads for all the misses.
ServerActivity ClusterLoad::even_part(std::optional<double> captured_share) const {
  constexpr double kAlike = 0.98;
  ServerActivity even = whole_;
  even.reads *= captured_share.value_or(1);
  for (const SeenServer& seen : seen_) {
    even.reads = std::min(even.reads, seen.per_second.reads / seen.key_share);
    even.cache_only = std::min(even.cache_only, seen.per_second.cache_only / seen.key_share);
  }
  // This is the median of the hottest key's load on the quietest of the nodes that were seen, beyond the 1 /
  // 26 that an ordinary key may have.
  const double own_hot_key = (std::exp2(1 / static_cast<double>(seen_.size())) - 0.5) / kHottestKeyOdds;
  if (!captured_share && servers().size() > 1) even.reads /= 1 + own_hot_key;
  even.reads = std::clamp(2 * whole_.misses, std::min(even.reads, whole_.reads), whole_.reads);
  return even.requests() > kAlike * whole_.requests() ? whole_ : even;
}

std::vector<ClusterLoad::HotSpot> ClusterLoad::hot_spots(const ServerActivity& even) const {
  if (even.requests() == whole_.requests()) return {};
  std::vector<HotSpot> spots;
  std::vector<bool> has_dumps(servers().size());
  for (const SeenServer& seen : seen_) {
    has_dumps[seen.server] = true;
    spots.push_back({&servers()[seen.server],
                     std::max(0.0, seen.per_second.reads - seen.key_share * even.reads),
                     std::max(0.0, seen.per_second.cache_only - seen.key_share * even.cache_only)});
  }
  std::ranges::stable_sort(spots, std::greater<>(), &HotSpot::requests);
  const HotSpot median = spots[spots.size() / 2];
  for (std::size_t i = 0; i < servers().size(); ++i) {
    if (!has_dumps[i]) spots.push_back({&servers()[i], median.reads, median.cache_only});
  }
  std::erase_if(spots, [&](const HotSpot& spot) {
    return spot.server->own_key.empty() ||
           spot.requests() < 0.01 * spot.server->key_share * whole_.requests();
  });
  std::ranges::stable_sort(spots, std::greater<>(), &HotSpot::requests);
  return spots;
}

std::vector<const TopologyServer*> ClusterLoad::unseen() const {
  std::vector<bool> is_seen(servers().size(), seen_.size() == servers().size());
  for (const SeenServer& seen : seen_) is_seen[seen.server] = is_seen[seen.server] || seen.is_placed;
  std::vector<const TopologyServer*> unseen;
  for (std::size_t i = 0; i < servers().size(); ++i) {
    if (!is_seen[i] && !servers()[i].own_key.empty()) unseen.push_back(&servers()[i]);
  }
  return unseen;
}

double ClusterLoad::busiest_calls() const {
  double most = 0;
  for (const SeenServer& seen : seen_) most = std::max(most, seen.per_second.calls());
  return most;
}

bool ClusterLoad::is_since_start() const { return std::ranges::any_of(seen_, &SeenServer::is_since_start); }

bool ClusterLoad::has_guessed_places() const {
  return seen_.size() > 1 && !std::ranges::all_of(seen_, &SeenServer::is_placed);
}

std::string ClusterLoad::source() const {
  std::vector<std::string> names;
  for (const SeenServer& seen : seen_) {
    for (const std::string& file : seen.files) {
      std::string name = toml_string(std::filesystem::path(file).filename().string());
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    }
  }
  if (names.size() > 2) return fmt::format("from {} and {} more", names.front(), names.size() - 1);
  return fmt::format("from {}", fmt::join(names, " and "));
}

}  // namespace stampede
