#pragma once

#include <string>
#include <vector>

#include "models/rebalance/handover_setup.hpp"

namespace stampede {

/// Marks the keys of the key sample that an event has moved.
using MovedKeys = std::vector<bool>;

/// Follows the keys of the key sample from one shard map to the next.
class KeyMovement {
 public:
  KeyMovement(const Model& model, const Scheduler& scheduler, Cluster& cluster, const KeySample& key_sample)
      : model_(model), scheduler_(scheduler), cluster_(cluster), key_sample_(key_sample) {}

  /// Records who owns the tier's keys at the start, unless that has been done.
  void begin(Tier tier);
  /// Marks the keys that move, and sums them for each pair of nodes. Call it before the
  /// tier's routing changes.
  std::vector<Transfer> follow(Tier tier, const ShardMap& next, MovedKeys& moved);
  /// Fills in what the event has moved, and records who now owns the tier's keys.
  void conclude(EventRecord& event, Tier tier, const MovedKeys& moved);

  /// Records who owns the tier's keys at `time`, after the event of that name.
  void note_ownership(std::string event, Tier tier, Time time);

  /// Includes the owners of the cache even if no key has moved, unless that takes another reading of a trace.
  std::vector<Ownership> take_ownership();

 private:
  bool is_isolated(const SampledKey& key, Tier tier) const;

  const Model& model_;
  const Scheduler& scheduler_;
  Cluster& cluster_;
  const KeySample& key_sample_;
  PerTier<std::vector<NodeId>> owners_;
  std::vector<Ownership> ownership_;
};

}  // namespace stampede
