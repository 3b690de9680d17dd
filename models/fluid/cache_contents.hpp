#pragma once

#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "models/cluster/key_versions.hpp"
#include "models/fluid/key_routes.hpp"
#include "models/fluid/node_group.hpp"

namespace stampede {

/// The effect on the cache of an event, or of one step of a ramp or a migration.
struct CacheChange {
  std::vector<KeyMove> moves;
  /// This is the share of its items that each of these nodes loses.
  std::map<NodeId, double> losses;
  /// This is the replica that takes the place of each of these nodes, with its items.
  std::map<NodeId, NodeId> promotions;
  /// Until this time, a key that has moved reads through to its old node.
  double fallback_until = 0;
  std::span<const KeyVersions::Change> renamings;
};

/// Tracks what the cache tier holds as time goes by.
///
/// Nodes are gathered in a few groups, and a group's keys in a few cohorts. So a new node has yet to fill,
/// keys that have moved away take room until they age out, and keys that come back may still be there. The
/// work of a step does not depend on the number of nodes, keys or past events.
class CacheContents {
 public:
  /// `earlier` is each population's traffic before 0 s, which is none for a cold start.
  CacheContents(const Model& model, const KeySample& key_sample, std::span<const Population> populations,
                const KeyRoutes& routes, std::span<const NodeState> nodes,
                std::span<const CacheTraffic> earlier);

  /// Applies a change. `routes` must be those after the change.
  void apply(const CacheChange& change, const KeyRoutes& routes, double now);
  void resize(const CacheOptions& cache, double now);
  /// Plays a step that ends at the time `end`, with this traffic for each population.
  void advance(std::span<const CacheTraffic> traffic, double end, double seconds);

  /// Returns the shares of a population's keys that are absent, counting only keys that some node serves.
  Absences absences(std::size_t population, double now) const;
  double items() const;

 private:
  using Group = std::shared_ptr<NodeGroup>;
  /// An item that a key has left on a node, and how many losses that node had had by then.
  struct LeftItem {
    std::shared_ptr<Holding> holding;
    NodeId node;
    std::uint32_t losses;
  };
  /// A sampled key that stands for a share of a population.
  struct KeyState {
    std::size_t population = 0;
    double share = 0;
    std::shared_ptr<Holding> holding;
    /// The oldest is first.
    std::vector<LeftItem> left_behind;
  };
  struct NodeEntry {
    Group group;
    std::uint32_t losses = 0;
  };
  /// Indexes the holdings that one change has made by their source and their group. Keys that move
  /// alike share one.
  using Made =
      std::map<std::tuple<std::size_t, const Holding*, const NodeGroup*, int>, std::shared_ptr<Holding>>;

  void form_groups(const KeyRoutes& routes, std::span<const NodeState> nodes);
  void settle(std::span<const CacheTraffic> earlier);
  Group add_group(double emptied_at);
  void regroup(const CacheChange& change, const KeyRoutes& routes, double now);
  void promote(NodeId primary, NodeId replica);
  void reassign(NodeId node, const Group& group);
  std::shared_ptr<Holding> take_left_item(KeyState& key, NodeId node);
  void move_key(const KeyMove& move, const CacheChange& change, double now, Made& made);
  std::shared_ptr<Holding> leave_behind(const Holding& source, NodeId node, double loss, double now,
                                        Made& made);
  void merge_groups();
  void absorb(const Group& kept, const Group& gone);
  CacheTraffic traffic_for(const NodeGroup& group, CacheTraffic traffic) const;

  std::span<const Population> populations_;
  /// Each copy of a key takes room, so this is a node's capacity over the number of copies.
  double node_capacity_ = 0;
  double gutter_capacity_ = 0;
  double gutter_ttl_ = kEternity;
  double jitter_;
  UseHistory history_;
  std::vector<Group> groups_;
  std::size_t most_groups_ = 1;
  std::vector<NodeEntry> nodes_;
  std::vector<KeyState> keys_;
};

}  // namespace stampede
