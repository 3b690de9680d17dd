#include "studies/run/cases.hpp"

#include <algorithm>

#include "models/dry_run.hpp"

namespace stampede {
namespace {

bool has_each(const EventOptions& event) { return event.nodes.each != ForEach::none; }

/// Plays the events up to the first that has `each`. Those that have it are turned into events with no
/// effect, because their targets are not known yet.
ClusterState state_before_each(Model model, const KeySample& key_sample, const ClusterState& start) {
  for (EventOptions& event : model.events) {
    if (has_each(event))
      event = {.name = event.name,
               .origin = event.origin,
               .at = event.at,
               .after = event.after,
               .action = Action::slow,
               .tier = event.tier,
               .nodes = {.each = event.nodes.each}};
  }
  const auto is_with_each = [&](const EventRecord& record) {
    return has_each(row_named(model.events, "event", record.name));
  };
  DryRun dry_run(model, key_sample, start, false, model.duration);
  for (Recording begun; std::ranges::none_of(begun.events, is_with_each) && dry_run.next_change() < kNever;) {
    dry_run.advance_to(dry_run.next_change());
    begun.events.clear();
    dry_run.report(begun);
  }
  return dry_run.state(Time{});
}

bool is_down_from_start(NodeId id, const ClusterState& start, const ClusterState& now) {
  const Tier tier = now.nodes[id].tier;
  return start.shard_maps[tier]->has_ejected(id) && now.shard_maps[tier]->has_ejected(id);
}

}  // namespace

/// Only a member can leave or be replaced, and a replica cannot be flushed. A gutter node owns no keys, so
/// its loss is not a case.
std::vector<std::string> case_names(const Model& model, const KeySample& key_sample,
                                    const ClusterState& start) {
  const auto event = std::ranges::find_if(model.events, has_each);
  if (event == model.events.end()) return {};
  const bool by_zone = event->nodes.each == ForEach::zone;
  const auto is_done = [&](auto holds) {
    return std::ranges::any_of(model.events,
                               [&](const EventOptions& e) { return has_each(e) && holds(e.action); });
  };
  const bool needs_members = is_done(changes_membership);
  const bool skips_replicas = !by_zone && is_done([](Action action) { return action == Action::flush; });
  std::vector<std::string> names;
  const ClusterState state = state_before_each(model, key_sample, start);
  for (std::size_t id = 0; id < state.nodes.size(); ++id) {
    const NodeState& node = state.nodes[id];
    if (is_down_from_start(static_cast<NodeId>(id), start, state)) continue;
    const bool is_candidate = node.role == Role::member || (!needs_members && node.role != Role::gutter);
    if (node.tier != event->tier || !node.is_listed || !is_candidate) continue;
    if (skips_replicas && node.role == Role::replica) continue;
    if (!by_zone) {
      names.push_back(node.name);
    } else if (!node.zone.empty() && std::ranges::count(names, node.zone) == 0) {
      names.push_back(node.zone);
    }
  }
  if (names.empty())
    throw InputError(event->origin, "no node has a zone; give the tier `zones`, or its nodes a `zone`");
  return names;
}

void aim_at_case(const std::string& name, Model& model) {
  for (EventOptions& event : model.events) {
    if (event.nodes.each == ForEach::node) event.nodes.named = {{.name = name}};
    if (event.nodes.each == ForEach::zone) event.nodes.zone = name;
  }
}

}  // namespace stampede
