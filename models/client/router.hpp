#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "models/client/client_view.hpp"
#include "models/cluster/draws.hpp"
#include "models/hot_keys/hot_keys.hpp"

namespace stampede {

/// Picks the nodes for a request, by what its client believes. A list that it returns is valid until
/// the next call.
class Router {
 public:
  /// A node, and its place in the key's order of preference, counted from 0.
  struct Choice {
    NodeId node;
    std::uint8_t rank;
  };

  Router(const Model& model, const ClientView& view, const HotKeys& hot_keys);

  /// Returns the key's own node: one that it has to itself, or else the partitioner's first choice.
  NodeId owner(Tier tier, const Request& request) {
    Routing& routing = *routings_[tier];
    return is_alike_for_all_[tier] && routing.is_settled() ? routing.owner(key_in(tier, request), kNever)
                                                           : owner_for_client(tier, request);
  }
  /// Returns the owner, or under bounded load the first choice that is not full.
  Choice first_choice(Tier tier, const Request& request) {
    return spills(tier, request) ? spill(tier, request) : Choice{owner(tier, request), 0};
  }

  Choice first_cache_node(const Request& request) {
    return chooses_reader() ? Choice{readable_nodes(request).front(), 0} : first_choice(Tier::cache, request);
  }
  /// Returns the copy or replica that a lookup can ask after this call's node.
  std::optional<Choice> next_copy(const Request& request, const Call& call);
  /// Returns where a call goes when its node has not answered. With `cache_tries` that may be a node which
  /// keeps no copy.
  std::optional<Choice> next_try(const Request& request, const Call& call);
  /// Returns the cache nodes that keep the key, its owner first.
  std::span<const NodeId> holders(const Request& request) { return first_choices(request, copies_); }
  /// Returns the nodes that should store the value which a read has fetched with this call.
  std::span<const NodeId> fill_targets(const Request& request, const Call& call);
  /// Returns the key's gutter node, and marks the gutter as in use.
  std::optional<NodeId> use_gutter(Key key);
  /// Returns the key's gutter node, for as long as the gutter may hold an item that a read has put there.
  std::optional<NodeId> gutter_to_invalidate(Key key) const;

  bool is_rebalancing() const { return !routings_[Tier::cache]->is_settled(); }
  /// Returns the nodes that a miss asks during a fallback, oldest first.
  std::span<const NodeId> old_owners(const Request& request);
  /// Returns the node that the client asks first and is redirected from, while Redis Cluster moves the key.
  std::optional<NodeId> detour(const Request& request);
  /// A rebalance must hear of each write and fill before its nodes are looked up.
  void note_write(Key key) const {
    if (is_rebalancing()) routings_[Tier::cache]->note_write(key);
  }
  void note_fill(Key key) const {
    if (is_rebalancing()) routings_[Tier::cache]->note_fill(key);
  }

  /// A write goes to its shard, and a read to one of the shard's replicas if any is in use.
  NodeId database_node(const Request& request) {
    const NodeId shard = first_choice(Tier::database, request).node;
    return reads_database_replicas_ && request.is_read() ? pick_replica(shard, request) : shard;
  }
  /// Returns the node that a read asks in each shard.
  std::vector<NodeId> all_database_nodes(const Request& request);

 private:
  static constexpr std::uint32_t kMostRanks = std::numeric_limits<std::uint8_t>::max();

  static std::optional<Choice> choice_after(const Call& call, std::span<const NodeId> nodes);
  Key key_in(Tier tier, const Request& request) const {
    return tier == Tier::cache ? request.key : view_.versions().original(request.row());
  }
  static std::size_t place_in(const std::vector<NodeId>& pool, Key key) {
    return spread_over(mix(key.bits(), 1), pool.size());
  }

  /// Returns the rule that gives the key nodes of its own, unless its client has ejected them all.
  const HotKeys::Rule* isolation(Tier tier, const Request& request) const {
    const HotKeys::Rule* rule = hot_keys_.find(isolating(tier), request.key, request.workload);
    return rule != nullptr && has_node_left(*rule, request.client) ? rule : nullptr;
  }
  NodeId owner_for_client(Tier tier, const Request& request);
  bool has_node_left(const HotKeys::Rule& rule, std::uint32_t client) const;
  /// Visits the rule's nodes that are not ejected, in the key's order of preference. It stops and returns
  /// false when `visit` does.
  bool walk_isolated_nodes(const HotKeys::Rule& rule, Key key, std::uint32_t client,
                           const ShardMap::Visitor& visit) const;
  NodeId first_isolated_node(const HotKeys::Rule& rule, Key key, std::uint32_t client) const;

  bool spills(Tier tier, const Request& request) const {
    return view_.in_flight(tier) > 0 && view_.routing(tier).latest()->policy().kind->bounds_load &&
           isolation(tier, request) == nullptr;
  }
  Choice spill(Tier tier, const Request& request);
  std::span<const NodeId> first_choices(const Request& request, std::size_t count);
  std::span<const NodeId> only(NodeId node) { return {&(only_ = node), 1}; }
  bool chooses_reader() const { return reads_cache_replicas_ || read_copy_ != ReadCopy::first; }
  std::span<const NodeId> holders_to_read(const Request& request);
  std::span<const NodeId> readable_nodes(const Request& request);
  NodeId pick_replica(NodeId shard, const Request& request);

  const ClientView view_;
  PerTier<Routing*> routings_;
  /// This is true if no key of the tier is isolated and no client rehashes, so that only a rebalance makes
  /// clients disagree about owners.
  PerTier<bool> is_alike_for_all_;
  const HotKeys& hot_keys_;
  Draws draws_;
  std::uint32_t copies_;
  std::uint32_t tries_;
  const Model& model_;
  ReadCopy read_copy_;
  bool reads_cache_replicas_;
  bool reads_database_replicas_;
  std::vector<NodeId> readable_;
  Time gutter_used_until_ = -kNever;
  NodeId only_ = 0;
  std::vector<NodeId> chosen_;
};

}  // namespace stampede
