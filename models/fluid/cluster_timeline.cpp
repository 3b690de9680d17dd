#include "models/fluid/cluster_timeline.hpp"

#include <algorithm>
#include <utility>

#include "models/fluid/settings.hpp"
#include "models/run.hpp"

namespace stampede {

ClusterTimeline::ClusterTimeline(const Model& model, const KeySample& key_sample, const ClusterState& start)
    : model_(model), dry_run_(model, key_sample, start, false, kHorizon) {
  note_nodes();
  for (const Tier tier : kTiers) {
    if (model.has(tier)) routes_.emplace_back(model, key_sample, tier, start);
  }
  for (const SampledKey& key : key_sample.keys()) total_keys_ += key.keys;
}

CacheChange ClusterTimeline::note_nodes() {
  CacheChange change;
  const std::span<const Node> nodes = dry_run_.cluster().nodes();
  for (NodeId id = 0; id < node_count(nodes); ++id) {
    const Node& node = nodes[id];
    if (id == nodes_.size()) {
      nodes_.push_back(node);
      losses_.push_back({node.wipes, node.kept_share});
    }
    NodeState& known = nodes_[id];
    const bool is_promoted = known.role == Role::replica && node.role == Role::member;
    if (node.tier == Tier::cache && is_promoted) change.promotions[known.primary] = id;
    if (const double loss = node.tier == Tier::cache ? note_loss(node, id) : 0; loss > 0)
      change.losses[id] = loss;
    // The fields are copied one by one, as copying every name at each step of a roll would be slow.
    known.health = node.is_cluster_down ? Health::refusing : node.health;
    known.slowdown = node.slowdown;
    known.error_share = node.error_share;
    known.role = node.role;
    known.primary = node.primary;
    known.replicas = node.replicas;
  }
  return change;
}

/// While a primary is down, a replica may yet take its place with its items. They are lost only if the
/// primary itself comes back.
double ClusterTimeline::note_loss(const Node& node, NodeId id) {
  const bool may_fail_over = node.health != Health::up && !node.replicas.empty() && model_.cache->failover;
  if (may_fail_over) return 0;
  const Losses before = std::exchange(losses_[id], {node.wipes, node.kept_share});
  if (node.role == Role::replica) return 0;
  return node.wipes != before.wipes ? 1 : 1 - node.kept_share / std::max(before.kept_share, 1e-300);
}

KeyRoutes::Pace ClusterTimeline::pace_of(const Policy<RebalanceKind>& rebalance, Tier tier,
                                         double cached_items) const {
  if (rebalance.kind->name == "ramp") return {.seconds = to_seconds(rebalance.options.time("duration"))};
  if (!rebalance.kind->moves_data) return {};
  const double items_per_key = tier == Tier::cache ? cached_items / total_keys_ : 1;
  return {.seconds_per_key = items_per_key / rebalance.options.number("rate"), .brings_items = true};
}

CacheChange ClusterTimeline::advance_to(Time now, double cached_items) {
  dry_run_.advance_to(now);
  cached_items_.emplace(now, cached_items);
  CacheChange change = note_nodes();
  std::vector<bool> has_lost(nodes_.size());
  for (const auto& [node, loss] : change.losses) has_lost[node] = true;
  for (const Tier tier : kTiers) {
    if (!model_.has(tier)) continue;
    KeyRoutes& routes = routes_of(tier);
    const std::shared_ptr<const ShardMap>& latest = dry_run_.cluster().routing(tier).latest();
    const bool is_remapped = latest.get() != &routes.shard_map();
    const Policy<RebalanceKind>& rebalance = dry_run_.events().last_rebalance(tier);
    if (is_remapped) routes.remap(latest, pace_of(rebalance, tier, cached_items), to_seconds(now));
    if (tier == Tier::database && !is_remapped) continue;
    std::vector<KeyMove> moves = routes.reroute(nodes_, has_lost);
    if (tier == Tier::database) continue;
    change.moves = std::move(moves);
    if (is_remapped && rebalance.kind->name == "fallback")
      change.fallback_until = to_seconds(now + rebalance.options.time("duration"));
  }
  return change;
}

std::optional<CacheChange> ClusterTimeline::switch_due(double now) {
  if (longest_step() >= kEternity) return std::nullopt;
  CacheChange change;
  routes_of(Tier::database).switch_due(nodes_, now);
  if (model_.cache) change.moves = routes_of(Tier::cache).switch_due(nodes_, now);
  return change;
}

double ClusterTimeline::longest_step() const {
  return std::min(routes_.front().longest_step(), routes_.back().longest_step());
}

double ClusterTimeline::admitted(WorkloadId workload, Time time) const {
  return dry_run_.throttles().admitted(time, workload);
}

double ClusterTimeline::delayed(WorkloadId workload) const {
  const bool gives_up = model_.cache && model().clients.cache_timeout < model().clients.timeout;
  return gives_up ? routes(Tier::cache).hanging(workload) : 0;
}

double ClusterTimeline::key_share(NodeId node) const {
  double own = 0;
  double all = 0;
  for (WorkloadId id = 0; id < count_of(model_.workloads); ++id) {
    const auto keys = static_cast<double>(model_.workloads[id].keys);
    own += keys * routes(nodes_[node].tier).share_of(node, id).keys;
    all += keys;
  }
  return own / all;
}

FluidNode ClusterTimeline::server_for(NodeId node) const {
  const NodeState& state = nodes_[node];
  return {node,
          {state.health, state.slowdown, state.error_share},
          std::vector<NodeShare>(model_.workloads.size() * kFlowKinds),
          state.role == Role::replica,
          state.role == Role::gutter};
}

std::vector<FluidNode> ClusterTimeline::servers(Tier tier) const {
  if (!model_.has(tier)) return {};
  return tier == Tier::cache ? cache_servers() : database_servers();
}

/// With no cache timeout, a read waits for a hung node until it fails, even where another node has its key.
std::vector<FluidNode> ClusterTimeline::cache_servers() const {
  const KeyRoutes& keys = routes(Tier::cache);
  const bool hanging_fails =
      model().clients.timeout < kNever && model().clients.cache_timeout >= model().clients.timeout;
  const std::vector<NodeShare> nothing(model_.workloads.size() * kFlowKinds);
  std::vector<FluidNode> servers{{kNoServer, {Health::hung}, nothing},
                                 {kNoServer, {Health::refusing}, nothing}};
  for (NodeId node = 0; node < node_count(nodes_); ++node) {
    if (keys.serves_keys(node)) servers.push_back(server_for(node));
  }
  for (WorkloadId id = 0; id < count_of(model_.workloads); ++id) {
    const double hanging = hanging_fails ? keys.hanging(id) : 0;
    const double refused = std::max(0.0, keys.unserved(id) - hanging);
    const double answering = (1 - hanging - refused) / std::max(1 - keys.unserved(id), 1e-9);
    for (FluidNode& server : servers) {
      const double down = server.condition.health == Health::hung ? hanging : refused;
      const NodeShare share =
          server.node == kNoServer ? NodeShare{down, down} : keys.share_of(server.node, id) * answering;
      std::fill_n(&server.shares[index_of(id, FlowKind::read)], kFlowKinds, share);
    }
  }
  return servers;
}

/// A shard takes the writes. Its replicas apply them too, and take the reads unless they all refuse.
std::vector<FluidNode> ClusterTimeline::database_servers() const {
  const KeyRoutes& keys = routes(Tier::database);
  std::vector<FluidNode> servers;
  for (NodeId shard = 0; shard < node_count(nodes_); ++shard) {
    if (!keys.serves_keys(shard)) continue;
    const std::size_t first = servers.size();
    servers.push_back(server_for(shard));
    for (const NodeId replica : nodes_[shard].replicas) {
      if (nodes_[replica].health != Health::refusing) servers.push_back(server_for(replica));
    }
    const std::span<FluidNode> replicas = std::span(servers).subspan(first + 1);
    const bool replicas_read = !replicas.empty() && model_.database.replicas_serve_reads;
    for (WorkloadId id = 0; id < count_of(model_.workloads); ++id) {
      const NodeShare share = keys.share_of(shard, id);
      const NodeShare reads = settings_of(model(), id).scatters ? NodeShare{1, 1} : share;
      servers[first].shares[index_of(id, FlowKind::write)] = share;
      if (!replicas_read) servers[first].shares[index_of(id, FlowKind::read)] = reads;
      for (FluidNode& replica : replicas) {
        if (replicas_read)
          replica.shares[index_of(id, FlowKind::read)] = reads * (1 / static_cast<double>(replicas.size()));
        if (nodes_[shard].health == Health::up) replica.shares[index_of(id, FlowKind::background)] = share;
      }
    }
  }
  return servers;
}

/// The batches of one event share its rate.
void ClusterTimeline::await_migration(EventRecord& event) const {
  const auto options = std::ranges::find(model_.events, event.name, &EventOptions::name);
  if (!event.end || options == model_.events.end() || options->tier != Tier::cache) return;
  if (!options->migrates()) return;
  const auto cached = cached_items_.lower_bound(event.start);
  const double items = cached != cached_items_.end() ? cached->second * event.keys_moved.value_or(0) : 0;
  const Time end = event.start + from_seconds(items / options->rebalance.options.number("rate"));
  event.end = end < model_.duration ? std::optional(std::max(end, *event.end)) : std::nullopt;
}

void ClusterTimeline::describe(Time now, Recording& recording) {
  dry_run_.events().list_events(recording);
  recording.final_state = dry_run_.state(now);
}

}  // namespace stampede
