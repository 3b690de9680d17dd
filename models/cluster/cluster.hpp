#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "models/cluster/client_fleet.hpp"
#include "models/cluster/key_versions.hpp"
#include "models/cluster/node.hpp"
#include "models/cluster/routing.hpp"

namespace stampede {

/// The nodes of one run, and the routing of keys to them.
class Cluster {
 public:
  Cluster(const Model& model, const ClusterState& start);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  /// Adding a node may move the others in memory.
  Node& operator[](NodeId id) { return nodes_[id]; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  std::span<Node> nodes() { return nodes_; }
  std::span<const Node> nodes() const { return nodes_; }
  Node& add_node(NodeState state);
  /// Returns the node itself, or the one that has taken its place in a failover.
  NodeId primary_of(NodeId id) const { return nodes_[id].role == Role::replica ? nodes_[id].primary : id; }
  /// Returns the first of the node's replicas that is up and may take its place.
  std::optional<NodeId> heir_of(NodeId primary) const;
  /// Gives the node's replicas that are up its data, at once and at no cost.
  void resync_replicas(NodeId primary);

  /// Without a cache, both tiers give the database's routing.
  Routing& routing(Tier tier) { return tier == Tier::cache ? routings_.front() : routings_.back(); }
  Placement placement_of(std::shared_ptr<const ShardMap> shard_map);
  const Model& model() const { return model_; }
  KeyNames& names() { return names_; }
  KeyVersions& versions() { return versions_; }
  ClientFleet& clients() { return clients_; }
  /// Returns how late each client learns of a change of membership. The list is empty if they all
  /// learn at once.
  const std::vector<Duration>& view_delays() const { return view_delays_; }

  /// Returns the state that the run began with. Its gutter and its isolated nodes never change.
  const ClusterState& start() const { return start_; }
  /// Returns the cluster as it is now, apart from its throttles and settings.
  ClusterState state();

  /// These count the calls that each tier has yet to answer, but only under a partitioner that bounds load.
  PerTier<std::uint64_t> in_flight;
  /// These are the untouched items that migrations have moved, which the stores go on referring to.
  std::vector<std::unique_ptr<InitialItems>> moved_items;
  /// This holds, for each of the model's hot-key rules, the keys that it lists or has detected.
  std::vector<std::set<std::string>> named_hot_keys;

 private:
  const Model& model_;
  const ClusterState& start_;
  KeyNames names_;
  KeyVersions versions_{model_, names_};
  ClientFleet clients_{model_.clients.count, model_.most_clients()};
  std::vector<Node> nodes_;
  std::vector<Routing> routings_;
  std::vector<Duration> view_delays_;
};

}  // namespace stampede
