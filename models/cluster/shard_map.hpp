#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "models/options/tier.hpp"

namespace stampede {

/// A place in a partitioner, and the node that has it. A replacement may keep the name of the shard.
struct Shard {
  Member member;
  NodeId node = 0;
};

/// Maps keys to nodes under one membership of a tier. It never changes, so runs can share it.
class ShardMap {
 public:
  /// Takes a node, and returns whether to go on.
  using Visitor = std::function<bool(NodeId)>;
  using TrafficSample = std::function<std::vector<KeyTraffic>()>;

  /// Throws an `InputError`, with no origin, if the partitioner refuses the members.
  ShardMap(Policy<PartitionerKind> policy, std::vector<Shard> shards, std::uint32_t copies,
           const ShardMap* previous, TrafficSample traffic);

  NodeId owner(std::string_view key) const {
    const Place& place = places_[partitioner_->owner(key)];
    return place.is_skipped ? nth(key, 0) : place.node;
  }
  /// Visits the nodes that are up, in the key's order of preference. The first of them hold its copies.
  void walk(std::string_view key, const Visitor& visit) const;
  /// Returns the node at this place in that order, which starts again after the last.
  NodeId nth(std::string_view key, std::size_t place) const;

  /// Returns the map of clients that have ejected these nodes too, and rehash their keys.
  std::shared_ptr<const ShardMap> without(std::span<const NodeId> nodes, std::uint32_t copies) const;

  const Policy<PartitionerKind>& policy() const { return policy_; }
  const Partitioner& partitioner() const { return *partitioner_; }
  const std::vector<Shard>& shards() const { return shards_; }
  std::size_t nodes_up() const { return shards_.size() - ejected_.size(); }
  bool has_ejected(NodeId node) const { return std::ranges::binary_search(ejected_, node); }
  /// Returns the node's share of the weight of all the nodes that are up.
  double weight_share(NodeId node) const {
    return node < weights_.size() ? weights_[node] / total_weight_ : 0;
  }
  /// Returns the node that the partitioner knows by this index.
  NodeId node_of(std::size_t member) const { return places_[member].node; }

 private:
  struct Place {
    NodeId node;
    std::uint16_t zone;
    bool is_skipped;
  };

  void place_members(std::uint32_t copies);
  bool places_like(const ShardMap& other) const;

  Policy<PartitionerKind> policy_;
  std::vector<Shard> shards_;
  /// This is the `draw` of the tier's first members, and outlasts them.
  std::uint64_t draw_;
  std::vector<Member> members_;  // These are the members as the partitioner sees them.
  std::vector<Place> places_;    // There is one for each of `members_`.
  std::vector<NodeId> ejected_;
  std::vector<double> weights_;  // This is indexed by node.
  double total_weight_ = 0;
  std::size_t zones_wanted_ = 1;
  std::shared_ptr<const Partitioner> partitioner_;
};

}  // namespace stampede
