#include "models/fluid/cluster_timeline.hpp"

#include <algorithm>
#include <utility>

#include "models/fluid/settings.hpp"
#include "models/run.hpp"

namespace stampede {

ClusterTimeline::ClusterTimeline(const Model& model, const RunSetup& setup)
    : model_(model),
      dry_run_(model, setup.key_sample, setup.cluster_state,
               setup.measures_key_movement || model.migrates(Tier::cache) || model.migrates(Tier::database),
               kHorizon, [this](Time) { return cached_share_; }),
      shard_maps_(setup.cluster_state.shard_maps) {
  note_nodes();
  for (const Tier tier : kTiers) {
    if (model.has(tier)) routes_.emplace_back(model, setup.key_sample, tier, setup.cluster_state);
  }
  for (const SampledKey& key : setup.key_sample.keys()) total_keys_ += key.keys;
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

bool ClusterTimeline::remap(Tier tier, Time now, bool have_ejections_changed) {
  const Routing& routing = dry_run_.cluster().routing(tier);
  const bool is_new = std::exchange(shard_maps_[tier], routing.latest()) != routing.latest();
  const bool rehashes = tier == Tier::cache && model_.clients.rehashes();
  if (!is_new && !(rehashes && have_ejections_changed)) return false;
  KeyRoutes::Pace pace;
  if (const Policy<RebalanceKind>& rebalance = dry_run_.events().last_rebalance(tier); is_new) {
    const Time end = routing.latest_handover() ? routing.latest_handover()->planned_end() : now;
    pace = {to_seconds(std::max(end, now) - now), rebalance.kind->moves_data};
    if (pace.brings_items) pace.copies_per_second = rebalance.options.number("rate");
  }
  const bool lacks_nodes = rehashes && !ejections_.ejected().empty();
  routes_of(tier).remap(
      lacks_nodes ? routing.latest()->without(ejections_.ejected(), model_.copies(tier)) : routing.latest(),
      pace, to_seconds(now));
  return is_new;
}

/// Clients fail their calls to an ejected node at once, as if it refused them.
CacheChange ClusterTimeline::advance_to(Time now, double cached_items) {
  cached_share_ = share_of_keys(cached_items);
  dry_run_.advance_to(now);
  CacheChange change = note_nodes();
  const std::vector<KeyVersions::Change>& renamings = dry_run_.cluster().versions().changes();
  change.renamings = std::span(renamings).subspan(std::exchange(renamings_seen_, renamings.size()));
  has_clients_ = dry_run_.cluster().clients().count_up() > 0;
  std::vector<bool> has_lost(nodes_.size());
  for (const auto& [node, loss] : change.losses) has_lost[node] = true;
  if (remap(Tier::database, now, false)) routes_of(Tier::database).reroute(nodes_, has_lost);
  if (!model_.cache) return change;

  Cluster& cluster = dry_run_.cluster();
  const std::vector<NodeId> ejected = ejections_.ejected();
  ejections_.review(now, model(), cluster.nodes(), *cluster.routing(Tier::cache).latest(),
                    routes(Tier::cache));
  for (const NodeId node : ejections_.ejected()) nodes_[node].health = Health::refusing;
  const Policy<RebalanceKind>& rebalance = dry_run_.events().last_rebalance(Tier::cache);
  if (remap(Tier::cache, now, ejected != ejections_.ejected()) && rebalance.kind->name == "fallback")
    change.fallback_until = to_seconds(now + rebalance.options.time("duration"));
  change.moves = routes_of(Tier::cache).reroute(nodes_, has_lost);
  return change;
}

double ClusterTimeline::hanging(WorkloadId workload) const {
  return routes(Tier::cache).hanging(workload) + ejections_.tried_again(workload, Health::hung);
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
  return has_clients_ ? dry_run_.throttles().admitted(time, workload) : 0;
}

double ClusterTimeline::delayed(WorkloadId workload) const {
  const bool gives_up = model_.cache && model().clients.cache_timeout < model().clients.timeout;
  return gives_up ? hanging(workload) : 0;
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
          state.role == Role::gutter,
          routes(state.tier).copy_rate(node)};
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
    const double tried =
        ejections_.tried_again(id, Health::hung) + ejections_.tried_again(id, Health::refusing);
    const double unserved =
        std::min(1.0, keys.unserved(id) + (tried > 0 && model_.clients.rehashes() ? tried : 0));
    const double hung = hanging_fails ? hanging(id) : 0;
    const double refused = std::max(0.0, unserved - hung);
    const double answering = (1 - hung - refused) / std::max(1 - keys.unserved(id), 1e-9);
    for (FluidNode& server : servers) {
      const double down = server.condition.health == Health::hung ? hung : refused;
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

void ClusterTimeline::report(Time now, Recording& recording) {
  dry_run_.report(recording);
  recording.final_state = dry_run_.state(now);
}

void ClusterTimeline::describe(Time now, Recording& recording) {
  dry_run_.events().list_events(recording);
  recording.final_state = dry_run_.state(now);
}

}  // namespace stampede
