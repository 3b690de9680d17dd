#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <queue>
#include <span>
#include <vector>

#include "models/cluster/cluster_state.hpp"

namespace stampede {

/// This is the node of a key for which no cache node answers.
inline constexpr NodeId kNoServer = std::numeric_limits<NodeId>::max();

/// A node's part of one workload's keys, and of its requests.
struct NodeShare {
  double keys = 0;
  double traffic = 0;

  NodeShare operator*(double factor) const { return {keys * factor, traffic * factor}; }
  NodeShare& operator+=(const NodeShare& other) {
    return *this = {keys + other.keys, traffic + other.traffic};
  }
};

/// A sampled key that goes to another node, or whose node has lost items.
struct KeyMove {
  enum class Item : std::uint8_t {
    stays_behind,
    /// The new node holds one of the key's copies.
    is_copied,
    /// A migration or a replica brings the item along.
    comes_along,
  };

  /// This is the key's place in the key sample.
  std::uint32_t key;
  NodeId from;
  NodeId to;
  Item item;
};

/// Follows the sampled keys to the nodes that serve them in one tier.
class KeyRoutes {
 public:
  /// The pace at which keys move from one shard map to the next.
  struct Pace {
    /// Each key switches at a random point of this time.
    double seconds = 0;
    bool brings_items = false;
    double copies_per_second = 0;
  };

  KeyRoutes(const Model& model, const KeySample& key_sample, Tier tier, const ClusterState& start);

  /// Switches to a new shard map. Call `reroute` afterwards.
  void remap(const std::shared_ptr<const ShardMap>& next, const Pace& pace, double now);
  /// Sends each key to the node that now serves it. Keys whose node `has_lost` items count as moved.
  std::vector<KeyMove> reroute(std::span<const NodeState> nodes, const std::vector<bool>& has_lost);
  /// Moves the keys whose turn in a ramp or a migration has come.
  std::vector<KeyMove> switch_due(std::span<const NodeState> nodes, double now);
  /// A step should be no longer than this, for the keys that are switching to do so smoothly.
  double longest_step() const;

  NodeId server_of(std::size_t key) const { return servers_[key]; }
  bool serves_keys(NodeId node) const { return node < key_counts_.size() && key_counts_[node] > 0; }
  NodeShare share_of(NodeId node, WorkloadId workload) const;
  /// Returns the copies a second that a migration reads from the node or writes to it.
  double copy_rate(NodeId node) const;
  /// Returns the share of a workload's requests that no cache node answers.
  double unserved(WorkloadId workload) const { return unserved_[workload]; }
  /// Returns the share of a workload's requests that is first sent to a cache node that hangs.
  double hanging(WorkloadId workload) const { return hanging_[workload]; }

 private:
  struct Switch {
    double at;
    std::uint32_t key;
    bool brings_item;

    bool operator>(const Switch& other) const { return at > other.at; }
  };

  NodeId find_server(std::uint32_t key, std::span<const NodeState> nodes) const;
  void share_out_copies(std::span<const NodeId> before, double per_second);
  void count(std::uint32_t key, int change);
  KeyMove move(std::uint32_t key, NodeId to, KeyMove::Item item);
  KeyMove::Item fate_of_item(NodeId from, NodeId to, std::span<const NodeState> nodes) const;

  const KeySample& key_sample_;
  std::span<const SampledKey> keys_;
  Tier tier_;
  std::size_t copies_;
  std::size_t tries_;
  std::vector<NodeId> gutter_;
  std::shared_ptr<const ShardMap> shard_map_;
  /// For each key, these hold its owner in the latest shard map, the owner that it has switched to, and the
  /// node that answers.
  std::vector<NodeId> placed_;
  std::vector<NodeId> owners_;
  std::vector<NodeId> servers_;
  std::priority_queue<Switch, std::vector<Switch>, std::greater<>> switches_;
  double switching_seconds_ = 0;
  std::map<NodeId, double> copy_rates_;

  /// These are indexed by workload.
  std::vector<double> total_keys_;
  std::vector<double> unserved_;
  std::vector<double> hanging_;
  /// This is indexed by node.
  std::vector<int> key_counts_;
  /// This is indexed by node, and then by workload.
  std::vector<NodeShare> shares_;
};

}  // namespace stampede
