#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/cluster/shard_map.hpp"
#include "models/options/model.hpp"
#include "workloads/key_sample.hpp"

namespace stampede {

enum class Role : std::uint8_t { member, replica, gutter, isolated };
enum class Health : std::uint8_t { up, refusing, hung };

/// A node's state, without its data and its queue.
struct NodeState {
  std::string name;
  Tier tier = Tier::cache;
  Role role = Role::member;
  std::string zone;
  Health health = Health::up;
  /// This is true while the node is part of the cluster.
  bool is_listed = true;
  /// This is true if clients have ejected the node. For a member, its shard records that instead.
  bool is_ejected = false;
  /// The node's service takes this many times as long as usual.
  double slowdown = 1;
  /// This is the share of calls that get an error at once.
  double error_share = 0;
  /// The node refuses every call, because another shard is dead and the tier needs full coverage.
  bool is_cluster_down = false;
  std::vector<NodeId> replicas;
  /// This is the node that a replica follows.
  NodeId primary = 0;
  bool may_take_over = true;
  /// A member keeps its `draw` when it leaves and joins again.
  std::uint64_t draw = 0;
  OwnEjection ejection;

  bool serves_every_call() const { return health == Health::up && !is_cluster_down && error_share == 0; }
};

/// The cluster at one moment, apart from its data and its queues. A run starts from one and ends in one.
struct ClusterState {
  /// This lists every node that has ever existed, by `NodeId`.
  std::vector<NodeState> nodes;
  /// The map is null for a tier that the model does not have.
  PerTier<std::shared_ptr<const ShardMap>> shard_maps;
  std::vector<NodeId> gutter;
  /// This holds, for each of the model's hot-key rules, the nodes that it has to itself.
  std::vector<std::vector<NodeId>> isolated;
  /// This holds, for each of those rules, the keys that it lists or has detected.
  std::vector<std::set<std::string>> named_hot_keys;
  /// This is the number of clients, if events may have changed it.
  std::optional<std::uint32_t> clients;
  /// This is the share of requests that throttles let in.
  double admitted = 1;
  /// Throttles on single workloads admit these further shares.
  std::map<WorkloadId, double> admitted_of_workloads;
  /// These are the `set` events that are in force, oldest first.
  std::vector<std::shared_ptr<const SettingsChange>> settings;
};

/// Returns the cluster as the model describes it at 0 s.
ClusterState initial_state(const Model& model, const KeySample& key_sample);

/// Returns the cache nodes that are down and that clients eject once they have noticed, in rising order.
template <class Nodes>
std::vector<NodeId> nodes_to_eject(const ClientOptions& clients, const Nodes& nodes,
                                   const ShardMap& shard_map) {
  std::vector<NodeId> down;
  for (const Shard& shard : shard_map.shards()) {
    const NodeState& node = nodes[shard.node];
    if (!clients.ejection || node.health == Health::up || shard.member.down || node.ejection.max_fails == 0U)
      continue;
    const bool is_noticed = node.health == Health::hung ? clients.cache_timeout < kNever &&
                                                              clients.ejection->ejects_on(CallFault::timeout)
                                                        : clients.ejection->ejects_on(CallFault::refusal);
    const double share =
        static_cast<double>(down.size() + 1) / static_cast<double>(shard_map.shards().size());
    if (is_noticed && share <= clients.ejection->most_share) down.push_back(shard.node);
  }
  std::ranges::sort(down);
  return down;
}

/// Gives out node names that have not been used.
class NodeNamer {
 public:
  NodeNamer(const Model& model, const std::vector<NodeState>& nodes);

  void note(const std::string& name) { taken_.insert(name); }
  /// Gives a member that has no name the next of `cache-1`, `cache-2` and so on, and the seed's `draw`.
  void name(Tier tier, Member& member);
  /// Returns the next of `STEM-1`, `STEM-2` and so on.
  std::string next(const std::string& stem);

 private:
  std::uint64_t seed_;
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> counts_;
};

/// Returns a member of a tier, followed by its replicas, for a cluster that has `count` nodes so far.
std::vector<NodeState> new_nodes(const Model& model, Tier tier, const Member& member, std::size_t count,
                                 NodeNamer& namer);

/// Returns a function that gives the key sample to a partitioner. The sample is not taken unless the
/// function is called.
ShardMap::TrafficSample traffic_sample(const Model& model, const KeySample& key_sample, Time time);

}  // namespace stampede
