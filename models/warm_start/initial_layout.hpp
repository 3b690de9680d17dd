#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/hot_keys/hot_keys.hpp"

namespace stampede {

/// Says where a group of stores kept each key before 0 s. The stores that hold a key are its homes. Events
/// and detected hot keys do not change the answers.
class InitialLayout {
 public:
  /// Makes the layout of the cache tier, whose homes are node numbers.
  InitialLayout(Cluster& cluster, const Traffic& traffic, const HotKeys& hot_keys);
  /// Makes the layout of one client's own cache, whose only home is 0. That is the cache which this rule
  /// gives the client, or with no rule the one for all other keys.
  InitialLayout(Cluster& cluster, const Traffic& traffic, const HotKeys& hot_keys, const HotKeys::Rule* rule);

  /// Returns the remedy that copies the key or counts in copies of it, if it has one.
  const Remedy* remedy(Key key, WorkloadId workload) const;
  /// Returns the rule that has clients cache the key themselves, if it has one.
  const HotKeyOptions* local_rule(Key key, WorkloadId workload) const;
  /// Returns the remedy that makes reads ask for copies of the key. It is null if they ask for
  /// the key itself.
  const Remedy* copying(Key key, WorkloadId workload) const;
  /// Returns the homes of a key, or of one copy that a remedy makes. They are valid until the next call.
  std::span<const NodeId> homes(Key stored, WorkloadId workload);

  /// Returns whether a remedy gives the key nodes of its own.
  bool is_isolated(Key stored, WorkloadId workload) const {
    return rule_for(Effect::own_cache_nodes, stored.base(), workload) != nullptr;
  }
  /// Returns the first home in the tier of a key that has no remedy.
  NodeId owner(Key key) { return placement_->owner(key); }
  /// Returns false for the layout of the clients' own caches.
  bool is_of_tier() const { return placement_ != nullptr; }

 private:
  /// This takes the place of a rule's own node if clients had ejected it.
  static constexpr NodeId kEjected = kMostNodes;

  void keep_rules(Cluster& cluster, const HotKeys& hot_keys);
  const HotKeys::Rule* rule_for(Effect effect, Key key, WorkloadId workload) const;

  const Traffic* traffic_;
  /// These are the rules that are on at 0 s, with the keys that they had then.
  std::vector<HotKeys::Rule> rules_;
  /// A client's own cache has no placement.
  std::shared_ptr<Placement> placement_;
  std::size_t copies_ = 1;
  const HotKeyOptions* local_rule_ = nullptr;
  std::vector<NodeId> homes_;
};

/// Returns which of the items that reads ask for are reached by an operation on a key with this remedy. There
/// are none if it stops at a counter.
std::optional<Reach> reach_in_cache(const Remedy& remedy, Operation operation);

}  // namespace stampede
