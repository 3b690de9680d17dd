#include "models/fluid/key_routes.hpp"

#include <algorithm>
#include <utility>

#include "models/control/sample_owners.hpp"
#include "models/fluid/key_cycle.hpp"

namespace stampede {

KeyRoutes::KeyRoutes(const Model& model, const KeySample& key_sample, Tier tier, const ClusterState& start)
    : key_sample_(key_sample),
      keys_(key_sample.keys()),
      tier_(tier),
      copies_(model.copies(tier)),
      tries_(model.clients.cache_tries.value_or(model.copies(tier))),
      gutter_(start.gutter),
      shard_map_(start.shard_maps[tier]),
      placed_(sample_owners(key_sample, *shard_map_)),
      owners_(placed_),
      servers_(keys_.size(), kNoServer),
      total_keys_(model.workloads.size()),
      unserved_(model.workloads.size()),
      hanging_(model.workloads.size()) {
  for (const SampledKey& key : keys_) total_keys_[key.workload] += key.keys;
  for (std::uint32_t key = 0; key < keys_.size(); ++key) count(key, 1);
  reroute(start.nodes, std::vector<bool>(start.nodes.size()));
}

void KeyRoutes::remap(const std::shared_ptr<const ShardMap>& next, const Pace& pace, double now) {
  const std::vector<NodeId> before =
      std::exchange(placed_, sample_owners(key_sample_, *next, *shard_map_, placed_));
  shard_map_ = next;
  if (switches_.empty()) copy_rates_.clear();
  if (pace.copies_per_second > 0) share_out_copies(before, pace.copies_per_second);
  const bool is_gradual = pace.seconds > 0 || pace.brings_items;
  if (is_gradual) switching_seconds_ = pace.seconds;
  for (std::uint32_t key = 0; key < keys_.size(); ++key) {
    if (before[key] == placed_[key]) continue;
    if (!is_gradual) owners_[key] = placed_[key];
    if (is_gradual) switches_.push({now + pace.seconds * unit_interval(mix(key, 0)), key, pace.brings_items});
  }
}

/// Slots move one at a time, so one source and one target have all the copies. The first of each stands for
/// whichever has its turn.
void KeyRoutes::share_out_copies(std::span<const NodeId> before, double per_second) {
  std::map<NodeId, double> sources;
  std::map<NodeId, double> targets;
  double moving = 0;
  for (std::uint32_t key = 0; key < keys_.size(); ++key) {
    if (before[key] == placed_[key]) continue;
    sources[before[key]] += keys_[key].keys;
    targets[placed_[key]] += keys_[key].keys;
    moving += keys_[key].keys;
  }
  copy_rates_.clear();
  const bool takes_turns = shard_map_->policy().kind->takes_slots;
  for (const auto* nodes : {&sources, &targets}) {
    for (const auto& [node, keys] : *nodes)
      copy_rates_[node] += per_second * (takes_turns ? (node == nodes->begin()->first ? 1 : 0)
                                                     : ratio(keys, moving).value_or(0));
  }
}

double KeyRoutes::copy_rate(NodeId node) const {
  return !switches_.empty() && copy_rates_.contains(node) ? copy_rates_.at(node) : 0;
}

/// A read that gets no answer goes on to the key's next node, and then to the gutter.
NodeId KeyRoutes::find_server(std::uint32_t key, std::span<const NodeState> nodes) const {
  const auto is_up = [&](NodeId node) { return nodes[node].health == Health::up; };
  if (tier_ == Tier::database || is_up(owners_[key])) return owners_[key];
  NodeId server = kNoServer;
  if (std::size_t left = tries_; left > 1 && shard_map_->partitioner().has_failover(keys_[key].text)) {
    shard_map_->walk(keys_[key].text, [&](NodeId holder) {
      if (is_up(holder)) server = holder;
      return server == kNoServer && --left > 0;
    });
  }
  if (server != kNoServer || gutter_.empty()) return server;
  const NodeId spare = gutter_[spread_over(mix(key, 1), gutter_.size())];
  return is_up(spare) ? spare : kNoServer;
}

KeyMove::Item KeyRoutes::fate_of_item(NodeId from, NodeId to, std::span<const NodeState> nodes) const {
  if (from == kNoServer || to == kNoServer) return KeyMove::Item::stays_behind;
  if (nodes[from].role == Role::replica && nodes[from].primary == to) return KeyMove::Item::comes_along;
  const bool fails_over = copies_ > 1 && nodes[from].health != Health::up && nodes[to].role == Role::member;
  return fails_over ? KeyMove::Item::is_copied : KeyMove::Item::stays_behind;
}

std::vector<KeyMove> KeyRoutes::reroute(std::span<const NodeState> nodes, const std::vector<bool>& has_lost) {
  // A node's state is large, so the loop over the keys reads this flag instead.
  std::vector<std::uint8_t> is_unaffected(nodes.size());
  for (std::size_t id = 0; id < nodes.size(); ++id)
    is_unaffected[id] = nodes[id].health == Health::up && !has_lost[id];
  std::ranges::fill(hanging_, 0);
  std::vector<KeyMove> moves;
  for (std::uint32_t key = 0; key < keys_.size(); ++key) {
    const NodeId from = servers_[key];
    if (from == owners_[key] && is_unaffected[from] != 0) continue;
    if (nodes[owners_[key]].health == Health::hung) hanging_[keys_[key].workload] += keys_[key].share;
    const NodeId to = find_server(key, nodes);
    if (to != from || (to != kNoServer && has_lost[to]))
      moves.push_back(move(key, to, fate_of_item(from, to, nodes)));
  }
  return moves;
}

std::vector<KeyMove> KeyRoutes::switch_due(std::span<const NodeState> nodes, double now) {
  std::vector<KeyMove> moves;
  for (; !switches_.empty() && switches_.top().at <= now; switches_.pop()) {
    const auto [at, key, brings_item] = switches_.top();
    owners_[key] = placed_[key];
    if (const NodeId to = find_server(key, nodes); to != servers_[key])
      moves.push_back(move(key, to, brings_item ? KeyMove::Item::comes_along : KeyMove::Item::stays_behind));
  }
  return moves;
}

double KeyRoutes::longest_step() const {
  constexpr double kLeastSteps = 200;
  return switches_.empty() ? kEternity : switching_seconds_ / kLeastSteps;
}

KeyMove KeyRoutes::move(std::uint32_t key, NodeId to, KeyMove::Item item) {
  count(key, -1);
  const NodeId from = std::exchange(servers_[key], to);
  count(key, 1);
  return {key, from, to, item};
}

void KeyRoutes::count(std::uint32_t key, int change) {
  const SampledKey& sampled = keys_[key];
  const NodeId node = servers_[key];
  if (node == kNoServer) {
    double& unserved = unserved_[sampled.workload];
    unserved += change * sampled.share;
    if (unserved < 1e-12) unserved = 0;  // Rounding errors must not outlast an outage.
    return;
  }
  if (node >= key_counts_.size()) {
    key_counts_.resize(node + 1);
    shares_.resize(key_counts_.size() * total_keys_.size());
  }
  key_counts_[node] += change;
  shares_[node * total_keys_.size() + sampled.workload] +=
      NodeShare{sampled.keys / total_keys_[sampled.workload], sampled.share} * change;
}

NodeShare KeyRoutes::share_of(NodeId node, WorkloadId workload) const {
  if (!serves_keys(node)) return {};
  const NodeShare& share = shares_[node * total_keys_.size() + workload];
  return {std::max(share.keys, 0.0), std::max(share.traffic, 0.0)};
}

}  // namespace stampede
