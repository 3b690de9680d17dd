#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/cluster/transport.hpp"
#include "models/hot_keys/hot_keys.hpp"

namespace stampede {

/// Picks the node for a request, by what its client knows.
class Router {
 public:
  Router(World& world, const Transport& transport, const HotKeys& hot_keys, std::vector<NodeId> gutter)
      : world_(world), transport_(transport), hot_keys_(hot_keys), gutter_(std::move(gutter)) {}

  /// The key's own node: one that it has to itself, or the partitioner's first choice.
  NodeId owner(Tier tier, const Request& request) {
    const Key key = key_in(tier, request);
    if (const HotKeys::Rule* rule = isolation(tier, request)) return own_node(*rule, key);
    return world_.routing(tier).owner(key, world_.seen_by(request.client));
  }

  /// The cache node for a lookup, which under bounded load may be a later choice. Sets the request's rank.
  NodeId first_cache_node(Request& request);
  /// The holder of the key's next copy, or failing that its gutter node. Moves the request on to it.
  std::optional<NodeId> next_cache_node(Request& request);
  /// The cache nodes that keep the key, its owner first. Valid until the next call.
  std::span<const NodeId> holders(const Request& request);
  /// Where the value that this read has fetched belongs. Valid until the next call.
  std::span<const NodeId> fill_targets(const Request& request);
  std::optional<NodeId> gutter_node(Key key) const;
  /// The next two give nodes only while the cache is being rebalanced.
  bool is_rebalancing() { return !world_.routing(Tier::cache).is_settled(); }
  std::span<const NodeId> old_owners(const Request& request);
  std::optional<NodeId> detour(const Request& request);

  /// A write goes to its shard, and a read to one of the shard's replicas if any is up.
  NodeId database_node(const Request& request);

 private:
  static Key key_in(Tier tier, const Request& request) {
    return tier == Tier::cache ? request.key : request.row();
  }
  static std::size_t place_in(const std::vector<NodeId>& pool, Key key) {
    return spread_over(mix(key.bits(), 1), pool.size());
  }

  /// The rule that gives the key nodes of its own, unless clients have ejected them all.
  const HotKeys::Rule* isolation(Tier tier, const Request& request) const {
    const HotKeys::Rule* rule = hot_keys_.find(isolating(tier), request.key, request.workload);
    return rule != nullptr && has_node_left(*rule) ? rule : nullptr;
  }
  bool has_node_left(const HotKeys::Rule& rule) const;
  /// Visits those that are not ejected, in the key's order of preference, while `visit` returns true.
  template <class Visit>
  bool walk_own_nodes(const HotKeys::Rule& rule, Key key, Visit visit) const;
  NodeId own_node(const HotKeys::Rule& rule, Key key) const;
  bool spills(Tier tier, const Request& request) const;
  std::pair<NodeId, std::uint8_t> spill(Tier tier, const Request& request);
  std::span<const NodeId> place_fill(const Request& request);
  std::span<const NodeId> first_choices(const Request& request, std::size_t count);

  World& world_;
  const Transport& transport_;
  const HotKeys& hot_keys_;
  std::vector<NodeId> gutter_;
  std::vector<NodeId> chosen_;
};

}  // namespace stampede
