#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "models/cluster/cluster.hpp"

namespace stampede {

/// Remembers what the events before 0 s did to the cache tier, so that a run can start in the middle of its
/// scenario. A key is in a store if it was used while that store served it, and the store has kept its items.
class ClusterHistory {
 public:
  /// Begins with the cluster as it was before any event.
  explicit ClusterHistory(Cluster& cluster);

  /// Call this after each change before 0 s.
  void note(Time now);
  /// Returns when the cache tier last changed, or `-kNever` if it never has.
  Time last_change() const { return std::max(eras_.back().since, layouts_.back().since); }
  /// Returns the stores by `NodeId`. One that several nodes share is listed once, and the rest are null.
  std::vector<Store*> stores() const;

  bool is_gutter(NodeId node) const { return cluster_[node].role == Role::gutter; }

  /// Returns since when this node has answered, with the same items and the same keys. It is 0 s or later if
  /// the node does not answer, or a handover goes on.
  Time undisturbed_since(NodeId node) const;
  /// Returns false if no store can serve a key that it held while another store served it.
  bool may_serve_stale() const { return has_paused_store_ || layouts_.size() > 2; }

  /// What one use of a key has left in a store.
  struct Trace {
    NodeId home;
    Time used;
    /// This is false if another store has served the key since.
    bool is_latest;
    /// This is the chance that partial flushes have spared the item since.
    double kept;
  };
  /// Takes a time, and returns that of the key's last use before it.
  using UseBefore = std::function<Time(Time)>;
  /// Visits the key's last use at each store that has it, from the latest back to `earliest`, for as long as
  /// `visit` returns true. If `pinned` has any nodes, they take the place of the partitioner's.
  void trace(Key key, std::span<const NodeId> pinned, Time last_use, Time earliest,
             const UseBefore& use_before, const std::function<bool(const Trace&)>& visit);
  /// Returns since when the store has served the key without a break, as it did at the time `used`.
  Time served_since(Key key, NodeId home, Time used);

 private:
  struct NodeThen {
    std::shared_ptr<const Store> store;
    double kept_share;
    bool answers;
    bool operator==(const NodeThen&) const = default;
  };
  /// A time in which no node changed.
  struct Era {
    Time since;
    std::vector<NodeThen> nodes;
  };
  /// A time in which clients had one shard map, or were switching to it.
  struct Layout {
    Time since;
    std::shared_ptr<Placement> placement;
    std::shared_ptr<Handover> handover;
  };
  struct Home {
    NodeId node;
    Time emptied_at;
  };

  void note_layout(Time now);
  const Era& era_at(Time time) const;
  /// Returns the layout that the key followed then, and since when.
  std::pair<std::size_t, Time> layout_at(Key key, Time time) const;
  std::vector<NodeId> servers(Key key, Placement& placement, const Era& era) const;
  std::optional<Trace> follow(Key key, NodeId node, std::size_t layout, Time used);
  const Home* home_of(const Store* store) const;

  Cluster& cluster_;
  std::vector<Era> eras_;
  std::vector<Layout> layouts_;
  /// These are the shard map and the ejected nodes that the last layout was made of.
  std::shared_ptr<const ShardMap> shard_map_;
  std::vector<NodeId> ejected_;
  bool has_migrations_ = false;
  /// A node has stopped answering, and has kept its items.
  bool has_paused_store_ = false;
  /// These are the stores that nodes have now.
  std::map<const Store*, Home> homes_;
};

}  // namespace stampede
