#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "models/dry_run.hpp"
#include "models/fluid/cache_contents.hpp"
#include "models/fluid/ejection_flow.hpp"
#include "models/fluid/tier_queues.hpp"
#include "models/run.hpp"

namespace stampede {

/// Plays a model's events on a cluster with no traffic, and says what each change means for the keys and the
/// queues. It compares the cluster before and after, so it needs to know nothing of the actions.
class ClusterTimeline {
 public:
  /// The arguments must outlive this object.
  ClusterTimeline(const Model& model, const RunSetup& setup);

  Time next_change() const { return std::min(dry_run_.next_change(), ejections_.next_change()); }
  /// Plays the changes up to this time. A migration's pace depends on the `cached_items` that it has to move.
  CacheChange advance_to(Time now, double cached_items);
  /// Moves the keys whose turn in a ramp or a migration has come. Returns nothing if there are none.
  std::optional<CacheChange> switch_due(double now);
  /// A step should be no longer than this, while keys are switching.
  double longest_step() const;

  /// Returns the model, as `set` events have changed it.
  const Model& model() const { return dry_run_.model(); }
  EventScheduler& events() { return dry_run_.events(); }
  double admitted(WorkloadId workload, Time time) const;
  std::span<const NodeState> nodes() const { return nodes_; }
  const KeyRoutes& routes(Tier tier) const { return tier == Tier::cache ? routes_.front() : routes_.back(); }
  std::vector<FluidNode> servers(Tier tier) const;
  /// Returns the share of a workload's requests that wait for a hung cache node until the cache timeout.
  double delayed(WorkloadId workload) const;
  /// Returns the node's share of all the workloads' keys in its tier.
  double key_share(NodeId node) const;

  double share_of_keys(double items) const { return items / total_keys_; }

  /// Adds the events so far and the cluster's present state to the recording.
  void describe(Time now, Recording& recording);
  /// Works like `describe`, and adds who owned the keys. Call it when the recording ends.
  void report(Time now, Recording& recording);

 private:
  /// These fields are copies of those in `Node`.
  struct Losses {
    std::uint32_t wipes;
    double kept_share;
  };

  KeyRoutes& routes_of(Tier tier) { return tier == Tier::cache ? routes_.front() : routes_.back(); }
  /// Brings `nodes_` up to date, and returns the cache's losses and promotions.
  CacheChange note_nodes();
  /// Returns the share of its items that a cache node has lost since this was last called.
  double note_loss(const Node& node, NodeId id);
  /// Gives the tier's routes the shard map that clients now use. Returns whether it is a new membership.
  bool remap(Tier tier, Time now, bool have_ejections_changed);
  /// Returns the share of a workload's requests that are sent to a cache node that hangs.
  double hanging(WorkloadId workload) const;
  std::vector<FluidNode> cache_servers() const;
  std::vector<FluidNode> database_servers() const;
  FluidNode server_for(NodeId node) const;

  const Model& model_;
  DryRun dry_run_;
  std::vector<NodeState> nodes_;
  /// This holds each node's losses, as far as they have been passed on.
  std::vector<Losses> losses_;
  /// The cache's routes come first, if there is a cache.
  std::vector<KeyRoutes> routes_;
  double total_keys_ = 0;
  double cached_share_ = 0;
  std::size_t renamings_seen_ = 0;
  bool has_clients_ = true;
  PerTier<std::shared_ptr<const ShardMap>> shard_maps_;
  EjectionFlow ejections_;
};

}  // namespace stampede
