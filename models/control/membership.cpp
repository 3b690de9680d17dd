#include "models/control/membership.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "models/rebalance/strategies.hpp"

namespace stampede {

Membership::Membership(const Model& model, Backend& backend, const KeySample& key_sample,
                       KeyMovement* key_movement, Rehearsal rehearsal)
    : model_(model),
      scheduler_(backend.scheduler),
      cluster_(backend.cluster),
      network_(backend.network),
      jobs_(backend.jobs),
      recorder_(backend.recorder),
      key_sample_(key_sample),
      key_movement_(key_movement),
      rehearsal_(std::move(rehearsal)),
      namer_(model, cluster_.start().nodes) {
  for (const Tier tier : kTiers) enrolled_[tier] = model.tier(tier).members.size();
  for (const Duration delay : cluster_.view_delays())
    longest_view_delay_ = std::max(longest_view_delay_, delay);
}

Membership::Change Membership::current(Tier tier) const {
  const ShardMap& latest = *cluster_.routing(tier).latest();
  return {tier, latest.shards(), latest.policy(), policy_named(rebalance_kinds(), "cold")};
}

void Membership::check(const Change& change) const {
  const std::string_view tier = name_of(change.tier);
  if (change.shards.empty())
    throw InputError(fmt::format("this removes the last {} node; leave at least one", tier));
  if (change.shards.size() > kMostMembers) {
    throw InputError(fmt::format("this takes the {} past the limit of {} nodes", tier, kMostMembers));
  }
  // Only a node that is new to the tier can repeat a name, and one batch of a rolled event has few of those.
  std::vector<bool> is_known(cluster_.nodes().size());
  for (const Shard& shard : cluster_.routing(change.tier).latest()->shards()) is_known[shard.node] = true;
  for (const Shard& shard : change.shards) {
    const auto has_its_name = [&](const Shard& other) { return other.member.name == shard.member.name; };
    if (is_known[shard.node] || std::ranges::count_if(change.shards, has_its_name) == 1) continue;
    throw InputError(fmt::format("the position of {} is held by its replacement; choose another name",
                                 in_quotes(shard.member.name)));
  }
}

void Membership::apply(Change change, MovedKeys& moved, Pace& pace, std::function<void()> done) {
  check(change);
  const Tier tier = change.tier;
  Routing& routing = cluster_.routing(tier);
  auto next = std::make_shared<const ShardMap>(
      std::move(change.partitioner), std::move(change.shards), model_.copies(tier), routing.latest().get(),
      traffic_sample(model_, key_sample_, model_.origin + scheduler_.now()));
  HandoverSetup setup{
      model_,     scheduler_,  cluster_,         jobs_, recorder_, tier, change.rebalance.options, pace,
      rehearsal_, key_sample_, routing.latest(), next};
  if (key_movement_ != nullptr) setup.transfers = key_movement_->follow(tier, *next, moved);
  Handover& handover = routing.change(cluster_.placement_of(std::move(next)),
                                      change.rebalance.kind->build(setup), scheduler_.now());
  last_rebalances_[tier] = change.rebalance;
  update_listing(tier);
  handover.begin(
      [this, tier, &handover, moves_data = change.rebalance.kind->moves_data, done = std::move(done)] {
        scheduler_.at(scheduler_.now() + longest_view_delay_,
                      [=, this, &handover] { retire(tier, handover, moves_data); });
        done();
      });
}

/// The nodes that have left are emptied, which loses nothing if their data has been moved.
void Membership::retire(Tier tier, const Handover& handover, bool has_moved_data) {
  cluster_.routing(tier).retire(handover);
  for (const NodeId gone : update_listing(tier))
    has_moved_data ? cluster_[gone].empty_store() : cluster_[gone].wipe();
}

/// A member is listed for as long as any client may send to it. Returns those that have now left for good.
std::vector<NodeId> Membership::update_listing(Tier tier) {
  std::vector<bool> in_use(cluster_.nodes().size());
  std::vector<bool> has_shard(cluster_.nodes().size());
  for (const NodeId node : cluster_.routing(tier).nodes_in_use()) in_use[node] = true;
  for (const Shard& shard : cluster_.routing(tier).latest()->shards()) has_shard[shard.node] = true;
  std::vector<NodeId> gone;
  for (std::size_t id = 0; id < in_use.size(); ++id) {
    Node& node = cluster_.nodes()[id];
    if (node.tier != tier || node.role != Role::member) continue;
    if (node.is_listed && !in_use[id] && !has_shard[id]) gone.push_back(static_cast<NodeId>(id));
    node.is_listed = in_use[id];
    for (const NodeId replica : node.replicas) cluster_[replica].is_listed = node.is_listed;
  }
  return gone;
}

std::optional<NodeId> Membership::find(Tier tier, std::string_view name) const {
  const auto found =
      std::ranges::find_if(cluster_.nodes(), [&](const Node& n) { return n.tier == tier && n.name == name; });
  return found == cluster_.nodes().end()
             ? std::nullopt
             : std::optional(static_cast<NodeId>(found - cluster_.nodes().begin()));
}

NodeId Membership::named(Tier tier, std::string_view name) const {
  if (const auto node = find(tier, name)) return *node;
  const Tier other = tier == Tier::cache ? Tier::database : Tier::cache;
  if (find(other, name)) {
    throw InputError(
        fmt::format("{} is a {} node; add tier = \"{}\"", in_quotes(name), name_of(other), name_of(other)));
  }
  std::vector<std::string_view> known;
  for (const Node& node : cluster_.nodes()) {
    if (node.tier == tier) known.emplace_back(node.name);
  }
  throw InputError(unknown_name(fmt::format("{} node", name_of(tier)), name, known));
}

std::vector<Shard>::iterator Membership::shard_of(NodeId node, std::vector<Shard>& shards) const {
  const auto shard = std::ranges::find(shards, node, &Shard::node);
  if (shard != shards.end()) return shard;
  throw InputError(fmt::format("{} is not a member of the {} at {}", in_quotes(cluster_[node].name),
                               name_of(cluster_[node].tier), format_duration(scheduler_.now())));
}

/// A count of nodes chooses among the members that are up, unless the action is a restart or a replacement.
/// "All" and a zone also include replicas and isolated nodes, where the action can apply to them. A member
/// that the scenario marks as `down` has been taken out of service, so only a `leave` includes it.
std::vector<NodeId> Membership::candidates(const EventOptions& event) const {
  const bool restores = event.action == Action::restart || event.action == Action::replace;
  std::vector<NodeId> nodes;
  for (const Shard& shard : cluster_.routing(event.tier).latest()->shards()) {
    const Node& node = cluster_[shard.node];
    const bool is_down_from_start = shard.member.down && node.health_changes == 0;
    if (is_down_from_start && event.action != Action::leave) continue;
    if (restores || !event.nodes.count || node.health == Health::up) nodes.push_back(shard.node);
  }
  if (event.nodes.count || changes_membership(event.action)) return nodes;
  for (std::size_t id = 0; id < cluster_.nodes().size(); ++id) {
    const Node& node = cluster_.nodes()[id];
    const bool is_auxiliary = node.role == Role::replica || node.role == Role::isolated;
    if (node.tier == event.tier && node.is_listed && is_auxiliary) nodes.push_back(static_cast<NodeId>(id));
  }
  return nodes;
}

std::vector<NodeId> Membership::select(const EventOptions& event) const {
  const NodeChoice& choice = event.nodes;
  std::vector<NodeId> nodes;
  if (!choice.named.empty()) {
    std::vector<Shard> shards = current(event.tier).shards;
    for (const Member& member : choice.named) {
      nodes.push_back(named(event.tier, member.name));
      const Node& node = cluster_[nodes.back()];
      if (changes_membership(event.action) || (node.role == Role::member && !node.is_listed))
        shard_of(nodes.back(), shards);
      if (event.action == Action::flush && node.role == Role::replica) {
        throw InputError(fmt::format("{} is a replica, which always has its primary's items; flush {}",
                                     in_quotes(node.name), in_quotes(cluster_[node.primary].name)));
      }
    }
    return nodes;
  }
  nodes = candidates(event);
  if (choice.zone) {
    std::set<std::string_view> zones;
    for (const NodeId node : nodes) zones.insert(cluster_[node].zone);
    zones.erase("");
    const auto& shards = cluster_.routing(event.tier).latest()->shards();
    if (!zones.contains(*choice.zone) &&
        std::ranges::any_of(shards, [&](const Shard& s) { return s.member.zone == *choice.zone; }))
      throw InputError(
          fmt::format("every node of the zone {} is down; name the nodes instead", in_quotes(*choice.zone)));
    if (zones.empty()) throw InputError("no node has a zone; give the tier `zones`, or its nodes a `zone`");
    if (!zones.contains(*choice.zone))
      throw InputError(unknown_name("zone", *choice.zone, std::vector(zones.begin(), zones.end())));
    std::erase_if(nodes, [&](NodeId node) { return cluster_[node].zone != *choice.zone; });
  }
  const std::size_t count = choice.count.value_or(nodes.size());
  if (count > nodes.size()) {
    throw InputError(fmt::format(
        "nodes = {}, but there are only {} to choose from at {}; a node that is down does not count", count,
        nodes.size(), format_duration(scheduler_.now())));
  }
  return {nodes.end() - static_cast<std::ptrdiff_t>(count), nodes.end()};
}

NodeId Membership::enrol(Tier tier, Member& member) {
  const std::vector<std::string>& zones = model_.tier(tier).zones;
  const std::optional<NodeId> known = member.name.empty() ? std::nullopt : find(tier, member.name);
  if (!known) {
    namer_.name(tier, member);
    namer_.note(member.name);
    if (member.zone.empty() && !zones.empty()) member.zone = zones[enrolled_[tier]++ % zones.size()];
    const auto id = static_cast<NodeId>(cluster_.nodes().size());
    for (NodeState& node : new_nodes(model_, tier, member, id, namer_)) {
      if (node.role == Role::replica && find(tier, node.name))
        throw InputError(fmt::format("{} is already in the {}; a new replica needs a new name",
                                     in_quotes(node.name), name_of(tier)));
      recorder_.watch(cluster_.add_node(std::move(node)));
    }
    return id;
  }
  Node& node = cluster_[*known];
  const bool has_shard =
      std::ranges::count(cluster_.routing(tier).latest()->shards(), *known, &Shard::node) > 0;
  const bool may_return = node.role == Role::member ? !has_shard || node.health != Health::up
                                                    : node.role == Role::replica && node.health != Health::up;
  if (!may_return) {
    throw InputError(fmt::format("{} is already in the {}; a new node needs a new name",
                                 in_quotes(member.name), name_of(tier)));
  }
  if (member.zone.empty()) member.zone = node.zone;
  node.zone = member.zone;
  member.draw = node.draw;
  node.wipe();
  network_.set_health(*known, Health::up);
  return *known;
}

}  // namespace stampede
