#include "models/cluster/cluster.hpp"

#include <algorithm>
#include <utility>

#include "workloads/popularity.hpp"

namespace stampede {

Cluster::Cluster(const Model& model, const ClusterState& start)
    : named_hot_keys(start.named_hot_keys),
      model_(model),
      start_(start),
      names_(key_names_for(model.workloads)) {
  for (const NodeState& state : start.nodes) add_node(state);
  for (std::size_t id = 0; id < nodes_.size(); ++id) resync_replicas(static_cast<NodeId>(id));
  for (const Tier tier : kTiers) {
    if (model.has(tier)) routings_.emplace_back(placement_of(start.shard_maps[tier]));
  }
  if (model.clients.view_delay.mean() == Duration{}) return;
  const Stream views(model.seed, "views");
  for (std::uint32_t client = 0; client < clients_.most_ids(); ++client)
    view_delays_.push_back(model.clients.view_delay.draw(views[client]));
}

ClusterState Cluster::state() {
  ClusterState state = start_;
  state.nodes.assign(nodes_.begin(), nodes_.end());
  for (const Tier tier : kTiers) {
    if (model_.has(tier)) state.shard_maps[tier] = routing(tier).latest();
  }
  state.named_hot_keys = named_hot_keys;
  state.clients = model_.clients.count;
  return state;
}

Node& Cluster::add_node(NodeState state) {
  const Tier tier = state.tier;
  Node& node = nodes_.emplace_back(Node{std::move(state), Station(model_.tier(tier).station)});
  if (tier == Tier::cache && model_.cache) {
    node.store =
        std::make_shared<Store>(StoreOptions{.capacity = model_.cache->capacity,
                                             .eviction = model_.cache->eviction,
                                             .max_item_size = model_.cache->max_item_size,
                                             .grace = model_.cache->lifetime.grace,
                                             .keeps_sizes = model_.minds_sizes(),
                                             .keeps_query_times = model_.cache->early_refresh > 0,
                                             .count_every = model_.window,
                                             .count_until = std::min(model_.duration, kLongestTime)});
  }
  return node;
}

std::optional<NodeId> Cluster::heir_of(NodeId primary) const {
  for (const NodeId replica : nodes_[primary].replicas) {
    if (nodes_[replica].health == Health::up && nodes_[replica].may_take_over) return replica;
  }
  return std::nullopt;
}

void Cluster::resync_replicas(NodeId primary) {
  for (const NodeId replica : nodes_[primary].replicas) {
    if (nodes_[replica].health == Health::up) nodes_[replica].store = nodes_[primary].store;
  }
}

Placement Cluster::placement_of(std::shared_ptr<const ShardMap> shard_map) {
  constexpr std::uint64_t kTraceKeys = 1 << 20;
  const auto numbered_keys = [](const WorkloadOptions& w) {
    return w.trace || !w.literal_keys.empty() ? 0 : w.keys;
  };
  const WorkloadOptions& largest = *std::ranges::max_element(model_.workloads, {}, numbered_keys);
  LikelyKeys likely{Key::numbered(names_.add_pattern(largest.key_pattern), 1), numbered_keys(largest)};
  for (const WorkloadOptions& workload : model_.workloads)
    likely.others += workload.trace ? kTraceKeys : workload.keys;
  likely.others -= likely.consecutive;
  return {std::move(shard_map), names_, likely};
}

}  // namespace stampede
