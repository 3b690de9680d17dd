#include "models/hot_keys/hot_keys.hpp"

#include <utility>

namespace stampede {
namespace {

/// With this many counters for each key that could reach the share, a count is low by under 5% of it.
constexpr double kCountersPerHotKey = 20;

}  // namespace

HotKeys::HotKeys(const Model& model, Scheduler& scheduler, Cluster& cluster, const Traffic& traffic)
    : model_(model), scheduler_(scheduler), cluster_(cluster), traffic_(traffic) {
  const double most_keys =
      std::ranges::max(model.workloads, {}, &WorkloadOptions::keys_per_read).keys_per_read;
  rules_.reserve(model.hot_keys.size());  // The scheduled actions refer to the rules, which must not move.
  for (const HotKeyOptions& options : model.hot_keys) {
    Rule& rule = rules_.emplace_back(
        Rule{options, options.remedy, rules_.size(), cluster.start().isolated[rules_.size()]});
    for (const std::string& text : cluster.named_hot_keys[rule.index])
      rule.keys[cluster.names().pin(cluster.names().key(text)).bits()] = true;
    if (options.detect) {
      rule.detector.emplace(static_cast<std::size_t>(kCountersPerHotKey * most_keys / options.detect->share));
      scheduler.at(options.from + options.detect->every,
                   [this, &rule, how = *options.detect] { detect(rule, how); });
    } else {
      scheduler.at(options.from, [this, &rule] { list_nodes(rule); });
    }
  }
}

const HotKeys::Rule* HotKeys::search(Effect effect, Key key, WorkloadId workload) const {
  const auto found = std::ranges::find_if(
      rules_, [&](const Rule& rule) { return rule.remedy.effect == effect && covers(rule, key, workload); });
  return found == rules_.end() ? nullptr : &*found;
}

/// A generated workload's keys are covered whoever asks for them. A trace's keys are recognized only in
/// its own requests.
bool HotKeys::is_of_workload(Key key, WorkloadId asking, WorkloadId tenant) const {
  const Generator* generator = traffic_.generator(tenant);
  return asking == tenant || (generator != nullptr && generator->popularity().rank_of(key));
}

void HotKeys::list_nodes(const Rule& rule) {
  for (const NodeId node : rule.nodes) cluster_[node].is_listed = true;
}

void HotKeys::observe(std::span<const Key> keys) {
  for (Rule& rule : rules_) {
    if (!rule.detector || scheduler_.now() < rule.options.from) continue;
    ++rule.requests;
    for (const Key key : keys) rule.detector->add(key);
  }
}

void HotKeys::detect(Rule& rule, const DetectOptions& options) {
  if (!rule.detector) return;
  const double threshold = options.share * static_cast<double>(std::exchange(rule.requests, 0));
  for (const auto [key, count, workload] : rule.detector->counts()) {
    if (static_cast<double>(count) < threshold || rule.keys.contains(key.bits())) continue;
    rule.keys[cluster_.names().pin(key).bits()] = true;
    cluster_.named_hot_keys[rule.index].emplace(cluster_.names().text(key));
    list_nodes(rule);
    const Tier tier = model_.first_tier();
    const NodeId owner = cluster_.routing(tier).owner(key, scheduler_.now());
    detections_.push_back({.name = std::string(cluster_.names().name(key)),
                           .action = "detect",
                           .tier = tier,
                           .nodes = {cluster_[owner].name},
                           .start = scheduler_.now(),
                           .last_step = scheduler_.now(),
                           .end = scheduler_.now(),
                           .is_judged = false});
  }
  rule.detector->clear();
  scheduler_.at(scheduler_.now() + options.every, [this, &rule, options] { detect(rule, options); });
}

void HotKeys::keep_names() const {
  for (const Rule& rule : rules_) {
    if (!rule.detector) continue;
    for (const KeyCount& counted : rule.detector->counts()) cluster_.names().keep(counted.key);
  }
}

}  // namespace stampede
