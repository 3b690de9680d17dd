#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "models/cluster/handover.hpp"
#include "models/cluster/placement.hpp"

namespace stampede {

/// Decides which node serves a key in one tier. It keeps every placement that still matters, because
/// rebalances overlap and clients learn of them late. A client that is late sees the tier as it was at an
/// earlier time, `seen`.
class Routing {
 public:
  explicit Routing(Placement first) {
    epochs_.push_back({std::make_shared<Placement>(std::move(first)), -kNever});
    settled_ = epochs_[0].placement.get();
  }

  NodeId owner(Key key, Time seen) { return is_settled() ? settled_->owner(key) : trace(key, seen); }
  /// Visits the owner, then the other nodes in the key's order of preference.
  void walk(Key key, Time seen, const ShardMap::Visitor& visit);
  /// Returns whether a call that fails at the key's owner has another node to go to.
  bool has_failover(Key key) { return epochs_.back().placement->has_failover(key); }

  const std::shared_ptr<Placement>& oldest_placement() const { return epochs_[0].placement; }
  bool is_settled() const { return settled_ != nullptr; }

  /// Returns the nodes that the key has left under a fallback, oldest first. The list is valid until the next
  /// call. A miss asks the first before the database. A write must reach them all, as each will be the first
  /// in its turn.
  std::span<const NodeId> old_owners(Key key, Time seen);
  /// Returns the node that this client asks first and is redirected from.
  std::optional<NodeId> detour(Key key, std::uint32_t client);
  /// These notify every handover in progress.
  void note_write(Key key);
  void note_fill(Key key);

  /// Returns the node that would own the key if this handover, and all after it, had not begun.
  NodeId source(const Handover& handover, Key key, Time now);
  /// Returns the key's owners in the placements on either side of a handover.
  std::pair<NodeId, NodeId> move_of(const Handover& handover, Key key);
  Placement& placement_after(const Handover& handover) { return *epochs_[index_of(handover)].placement; }

  const std::shared_ptr<const ShardMap>& latest() const { return epochs_.back().placement->shard_map(); }
  /// Returns the handover to the latest shard map, or null once every handover has been retired.
  const std::shared_ptr<Handover>& latest_handover() const { return epochs_.back().handover; }
  Handover& change(Placement next, std::unique_ptr<Handover> handover, Time now);
  /// Says that the last change only put a replica in its primary's place. It then takes over all that the
  /// primary had, also the keys that an earlier rebalance has yet to move away.
  void note_promotion(NodeId primary, NodeId replica) { epochs_.back().promotion = {primary, replica}; }
  /// Call this when the handover has ended and every client knows it.
  void retire(const Handover& handover);
  /// Returns the nodes that a client may still send to.
  std::vector<NodeId> nodes_in_use() const;

  void keep_names(KeyNames& names) const;

 private:
  struct Epoch {
    /// A lazy warm start shares the first placement, and so the answers that it remembers.
    std::shared_ptr<Placement> placement;
    Time since;
    /// This is the handover from the previous epoch.
    std::shared_ptr<Handover> handover;
    bool is_retired = false;
    /// If the change was a failover, these are the old primary and the new one.
    std::optional<std::pair<NodeId, NodeId>> promotion;
  };

  NodeId trace(Key key, Time seen, const Handover* stop = nullptr);
  std::size_t index_of(const Handover& handover) const;

  std::vector<Epoch> epochs_;
  /// This is the only placement, or null while there are several.
  Placement* settled_;
  /// These are the old owners that the last `trace` met.
  std::vector<NodeId> passed_;
};

}  // namespace stampede
