#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "models/backend/backend.hpp"
#include "models/control/key_movement.hpp"
#include "models/rebalance/handover_setup.hpp"

namespace stampede {

/// Tracks the members of each tier, and carries out changes of membership. Its errors have no origin.
class Membership {
 public:
  struct Change {
    Tier tier;
    std::vector<Shard> shards;
    Policy<PartitionerKind> partitioner;
    Policy<RebalanceKind> rebalance;
  };

  /// With no `key_movement`, nothing is marked as moved and the database has no rows to move.
  Membership(const Model& model, Backend& backend, const KeySample& key_sample, KeyMovement* key_movement,
             Rehearsal rehearsal);

  /// Returns the tier's present membership as a change, for the caller to edit.
  Change current(Tier tier) const;
  /// Calls `done` when the keys have been handed over.
  void apply(Change change, MovedKeys& moved, Pace& pace, std::function<void()> done);

  /// Records who owns the tier's keys after a change that no event made, such as a failover.
  void note_owners(std::string cause, Tier tier) {
    if (key_movement_ != nullptr) key_movement_->note_ownership(std::move(cause), tier, scheduler_.now());
  }

  /// Returns the strategy under which the tier last changed.
  const Policy<RebalanceKind>& last_rebalance(Tier tier) const { return last_rebalances_[tier]; }

  /// Returns the nodes that the event acts on, as things stand.
  std::vector<NodeId> select(const EventOptions& event) const;
  /// Returns an empty node that is up, either new or returning. A member without a name or a zone
  /// is given them.
  NodeId enrol(Tier tier, Member& member);
  /// Throws if the node has no shard.
  std::vector<Shard>::iterator shard_of(NodeId node, std::vector<Shard>& shards) const;

 private:
  std::optional<NodeId> find(Tier tier, std::string_view name) const;
  NodeId named(Tier tier, std::string_view name) const;
  std::vector<NodeId> candidates(const EventOptions& event) const;
  void check(const Change& change) const;
  std::vector<NodeId> update_listing(Tier tier);
  void retire(Tier tier, const Handover& handover, bool has_moved_data);

  const Model& model_;
  Scheduler& scheduler_;
  Cluster& cluster_;
  Network& network_;
  BackgroundJobs& jobs_;
  Recorder& recorder_;
  const KeySample& key_sample_;
  KeyMovement* key_movement_;
  Rehearsal rehearsal_;
  NodeNamer namer_;
  PerTier<std::size_t> enrolled_;
  PerTier<Policy<RebalanceKind>> last_rebalances_;
  Duration longest_view_delay_{};
};

}  // namespace stampede
