#include "models/cluster/shard_map.hpp"

#include <cassert>
#include <map>
#include <tuple>
#include <utility>

namespace stampede {

ShardMap::ShardMap(Policy<PartitionerKind> policy, std::vector<Shard> shards, std::uint32_t copies,
                   const ShardMap* previous, TrafficSample traffic)
    : policy_(std::move(policy)),
      shards_(std::move(shards)),
      draw_(previous != nullptr ? previous->draw_ : shards_.front().member.draw) {
  place_members(copies);
  const bool follows = previous != nullptr && previous->policy_.kind == policy_.kind &&
                       previous->policy_.options == policy_.options;
  if (follows && places_like(*previous)) {
    partitioner_ = previous->partitioner_;
    return;
  }
  partitioner_ =
      policy_.kind->build({members_, policy_.options, follows ? previous->partitioner_.get() : nullptr,
                           std::move(traffic), policy_.kind->is_general ? draw_ : 0});
}

/// A member that is down leaves the partitioner, and its keys find new owners. But where keys have copies it
/// stays and is skipped, so that they go to the nodes that already hold them. Clients that have ejected every
/// node go on trying them all, and so does Envoy while fewer than its `panic_threshold` are up.
void ShardMap::place_members(std::uint32_t copies) {
  const auto up = std::ranges::count(shards_, false, [](const Shard& shard) { return shard.member.down; });
  const double threshold =
      policy_.options.has("panic_threshold") ? policy_.options.number("panic_threshold") : 0;
  const bool panics = up == 0 || static_cast<double>(up) < threshold * static_cast<double>(shards_.size());
  std::map<std::string_view, std::uint16_t> zones;
  for (const Shard& shard : shards_) {
    const bool is_down = shard.member.down && !panics;
    if (is_down) ejected_.push_back(shard.node);
    weights_.resize(std::max<std::size_t>(weights_.size(), shard.node + 1));
    total_weight_ += weights_[shard.node] = is_down ? 0 : shard.member.weight;
    if (is_down && copies == 1 && !policy_.kind->sees_down_members) continue;
    members_.push_back(shard.member);
    members_.back().down = is_down && copies == 1;
    if (!policy_.kind->is_general) members_.back().draw = 0;
    const auto zone = zones.emplace(shard.member.zone, static_cast<std::uint16_t>(zones.size())).first;
    places_.push_back({shard.node, zone->second, is_down});
  }
  std::ranges::sort(ejected_);
  zones_wanted_ = std::min<std::size_t>(copies, zones.size());
}

std::shared_ptr<const ShardMap> ShardMap::without(std::span<const NodeId> nodes, std::uint32_t copies) const {
  assert(std::ranges::is_sorted(nodes));
  std::vector<Shard> shards = shards_;
  for (Shard& shard : shards) shard.member.down |= std::ranges::binary_search(nodes, shard.node);
  return std::make_shared<const ShardMap>(policy_, std::move(shards), copies, this, nullptr);
}

bool ShardMap::places_like(const ShardMap& other) const {
  const auto placing = [](const Member& m) {
    return std::tie(m.name, m.weight, m.zone, m.slots, m.first_key, m.down);
  };
  return std::ranges::equal(members_, other.members_, {}, placing, placing);
}

/// Follows the partitioner's order, except that nodes of a zone that already has a copy are deferred until
/// enough zones have one.
void ShardMap::walk(std::string_view key, const Visitor& visit) const {
  const auto offer = [&](std::size_t member) {
    return places_[member].is_skipped || visit(places_[member].node);
  };
  if (zones_wanted_ == 1) return partitioner_->walk(key, offer);
  std::vector<std::uint16_t> zones;
  std::vector<std::size_t> passed;
  partitioner_->walk(key, [&](std::size_t member) {
    if (zones.size() == zones_wanted_) return offer(member);
    if (std::ranges::count(zones, places_[member].zone) > 0) {
      passed.push_back(member);
      return true;
    }
    zones.push_back(places_[member].zone);
    return offer(member) && (zones.size() < zones_wanted_ || std::ranges::all_of(passed, offer));
  });
}

NodeId ShardMap::nth(std::string_view key, std::size_t place) const {
  NodeId found = 0;
  std::size_t left = place % nodes_up();
  walk(key, [&](NodeId node) {
    found = node;
    return left-- > 0;
  });
  return found;
}

}  // namespace stampede
