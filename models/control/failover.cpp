#include "models/control/failover.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace stampede {

Failover::Failover(const Model& model, Backend& backend, Membership& membership)
    : model_(model),
      scheduler_(backend.scheduler),
      cluster_(backend.cluster),
      recorder_(backend.recorder),
      membership_(membership),
      servers_{{&backend.cache_server, &backend.database_server}} {}

/// A shard that clients have ejected needs no replica, as the others have its keys.
void Failover::review(Tier tier) {
  const std::optional<FailoverOptions>& options = model_.tier(tier).failover;
  if (!options && !model_.tier(tier).has_replicas()) return;
  const bool has_quorum = !options || !options->needs_quorum || has_majority(tier);
  bool lacks_shard = false;
  for (const Shard& shard : cluster_.routing(tier).latest()->shards()) {
    const bool is_up = cluster_[shard.node].health == Health::up;
    if (is_up) cluster_.resync_replicas(shard.node);
    if (is_up || shard.member.down) {
      outages_.erase(shard.node);
    } else if (options) {
      lacks_shard |= is_detected(shard.node, *options, has_quorum);
    }
  }
  if (!options || (!options->full_coverage && !options->needs_quorum)) return;
  for (Node& node : cluster_.nodes()) {
    if (node.tier == tier && node.role != Role::gutter)
      node.is_cluster_down = lacks_shard && (options->full_coverage || !has_quorum);
  }
}

/// In Redis Cluster, only the masters that hold slots have a vote.
bool Failover::has_majority(Tier tier) const {
  const ShardMap& shard_map = *cluster_.routing(tier).latest();
  std::set<NodeId> voters;
  if (shard_map.policy().kind->takes_slots) {
    for (const Arc& arc : shard_map.partitioner().arcs()) voters.insert(shard_map.node_of(arc.member));
  } else {
    for (const Shard& shard : shard_map.shards()) voters.insert(shard.node);
  }
  const auto is_up = [&](NodeId id) { return cluster_[id].health == Health::up; };
  return 2 * std::ranges::count_if(voters, is_up) > std::ssize(voters);
}

/// Returns whether the primary's outage has been detected. It starts the detection of a new outage, and the
/// promotion for a detected one.
bool Failover::is_detected(NodeId primary, const FailoverOptions& options, bool has_quorum) {
  const auto [entry, is_new] = outages_.try_emplace(primary, PrimaryOutage{cluster_[primary].down_since});
  PrimaryOutage& outage = entry->second;
  if (is_new) later(options.detection, primary, &Failover::detect);
  outage.has_quorum = has_quorum;
  if (outage.is_detected && has_quorum && cluster_.heir_of(primary) &&
      !std::exchange(outage.is_promoting, true))
    later(options.promotion, primary, &Failover::promote);
  return outage.is_detected;
}

/// The step is not taken if the outage has ended meanwhile.
void Failover::later(Duration delay, NodeId primary, void (Failover::*step)(NodeId, PrimaryOutage&)) {
  scheduler_.at(scheduler_.now() + delay, [this, primary, step, since = cluster_[primary].down_since] {
    const auto entry = outages_.find(primary);
    if (entry == outages_.end() || entry->second.since != since) return;
    (this->*step)(primary, entry->second);
    review(cluster_[primary].tier);
  });
}

void Failover::detect(NodeId /*primary*/, PrimaryOutage& outage) { outage.is_detected = true; }

/// The shard keeps its name in the partitioner, so no key moves.
void Failover::promote(NodeId primary, PrimaryOutage& outage) {
  outage.is_promoting = false;
  const Tier tier = cluster_[primary].tier;
  Membership::Change change = membership_.current(tier);
  const auto shard = std::ranges::find(change.shards, primary, &Shard::node);
  const std::optional<NodeId> replica = cluster_.heir_of(primary);
  if (!replica || !outage.has_quorum || shard == change.shards.end()) return;

  Counts unrecorded;
  Counts& counts = scheduler_.now() < Time{} ? unrecorded : recorder_.counts(scheduler_.now(), 0);
  ++counts[Count::failovers];
  const LostChanges lost = servers_[tier]->promote(cluster_[*replica]);
  counts[Count::lost_writes] += lost.writes;
  counts[Count::lost_increments] += lost.increments;
  promotions_.push_back({.name = cluster_[primary].name,
                         .action = "failover",
                         .tier = tier,
                         .nodes = {cluster_[primary].name, cluster_[*replica].name},
                         .start = scheduler_.now(),
                         .last_step = scheduler_.now(),
                         .end = scheduler_.now(),
                         .keys_moved = 0,
                         .traffic_moved = 0,
                         .is_judged = false});
  swap_roles(primary, shard->node = *replica);
  outages_.erase(primary);
  MovedKeys moved;
  Pace pace;
  membership_.apply(std::move(change), moved, pace, [] {});
  membership_.note_owners(cluster_[primary].name, tier);
  cluster_.routing(tier).note_promotion(primary, *replica);
}

/// The old primary becomes a replica, which clients avoid until it is up again.
void Failover::swap_roles(NodeId primary, NodeId replica) {
  Node& promoted = cluster_[replica];
  promoted.role = Role::member;
  promoted.replicas = std::exchange(cluster_[primary].replicas, {});
  std::ranges::replace(promoted.replicas, replica, primary);
  for (const NodeId id : promoted.replicas) cluster_[id].primary = replica;
  cluster_[primary].role = Role::replica;
  cluster_[primary].is_ejected = true;
}

}  // namespace stampede
