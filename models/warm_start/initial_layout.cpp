#include "models/warm_start/initial_layout.hpp"

#include <algorithm>

namespace stampede {

InitialLayout::InitialLayout(Cluster& cluster, const Traffic& traffic, const HotKeys& hot_keys)
    : traffic_(&traffic),
      placement_(cluster.routing(Tier::cache).oldest_placement()),
      copies_(cluster.model().copies(Tier::cache)) {
  keep_rules(cluster, hot_keys);
}

InitialLayout::InitialLayout(Cluster& cluster, const Traffic& traffic, const HotKeys& hot_keys,
                             const HotKeys::Rule* rule)
    : traffic_(&traffic), local_rule_(rule != nullptr ? &rule->options : nullptr) {
  keep_rules(cluster, hot_keys);
}

void InitialLayout::keep_rules(Cluster& cluster, const HotKeys& hot_keys) {
  for (const HotKeys::Rule& rule : hot_keys.rules()) {
    if (rule.options.from == Time{}) rules_.push_back(rule);
  }
  for (HotKeys::Rule& rule : rules_) {
    rule.detector.reset();
    const auto is_ejected = [&](NodeId node) { return cluster[node].is_ejected; };
    std::ranges::replace_if(rule.nodes, is_ejected, kEjected);
  }
}

const HotKeys::Rule* InitialLayout::rule_for(Effect effect, Key key, WorkloadId workload) const {
  const auto applies = [&](const HotKeys::Rule& rule) {
    if (rule.remedy.effect != effect) return false;
    if (!rule.options.workload) return rule.keys.contains(key.bits());
    const Generator* tenant = traffic_->generator(*rule.options.workload);
    return workload == *rule.options.workload || (tenant != nullptr && tenant->popularity().rank_of(key));
  };
  const auto found = std::ranges::find_if(rules_, applies);
  return found == rules_.end() ? nullptr : &*found;
}

const Remedy* InitialLayout::remedy(Key key, WorkloadId workload) const {
  const HotKeys::Rule* rule = rule_for(Effect::copies, key, workload);
  // A client's own cache knows a value by its row in the database.
  return rule != nullptr && (placement_ || !rule->remedy.shares_row) ? &rule->remedy : nullptr;
}

const HotKeyOptions* InitialLayout::local_rule(Key key, WorkloadId workload) const {
  const HotKeys::Rule* rule = rule_for(Effect::local_cache, key, workload);
  return rule != nullptr ? &rule->options : nullptr;
}

const Remedy* InitialLayout::copying(Key key, WorkloadId workload) const {
  const Remedy* found = remedy(key, workload);
  return found != nullptr && found->reads != Reach::original ? found : nullptr;
}

std::span<const NodeId> InitialLayout::homes(Key stored, WorkloadId workload) {
  homes_.clear();
  const auto add = [this](NodeId node) {
    homes_.push_back(node);
    return homes_.size() < copies_;
  };
  if (!placement_) {
    if (local_rule(stored.base(), workload) == local_rule_) add(0);
    return homes_;
  }
  if (const HotKeys::Rule* rule = rule_for(Effect::own_cache_nodes, stored.base(), workload)) {
    const std::size_t first = spread_over(mix(stored.bits(), 1), rule->nodes.size());
    for (std::size_t i = 0; i < rule->nodes.size(); ++i) {
      const NodeId node = rule->nodes[(first + i) % rule->nodes.size()];
      if (node != kEjected && !add(node)) return homes_;
    }
  }
  copies_ == 1 ? homes_.push_back(placement_->owner(stored)) : placement_->walk(stored, add);
  return homes_;
}

std::optional<Reach> reach_in_cache(const Remedy& remedy, Operation operation) {
  if (remedy.shares_row && operation != Operation::read) return Reach::all;
  const Reach reach = remedy.reach_of(operation);
  return remedy.flush_every && reach == Reach::one ? std::nullopt : std::optional(reach);
}

}  // namespace stampede
