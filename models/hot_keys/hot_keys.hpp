#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "models/cluster/cluster.hpp"
#include "models/recording/recording.hpp"
#include "sim/scheduler.hpp"
#include "workloads/frequent_keys.hpp"
#include "workloads/traffic.hpp"

namespace stampede {

/// Knows which remedies are on for which keys, and runs the detectors that switch them on.
class HotKeys {
 public:
  struct Rule {
    const HotKeyOptions& options;
    const Remedy& remedy;
    std::size_t index;
    /// These are the rule's own nodes, if it isolates keys.
    std::vector<NodeId> nodes;
    KeyMap<bool> keys;
    std::optional<FrequentKeys> detector;
    /// This counts the requests in the detector's current period.
    std::uint64_t requests = 0;
  };

  HotKeys(const Model& model, Scheduler& scheduler, Cluster& cluster, const Traffic& traffic);

  bool empty() const { return rules_.empty(); }
  std::span<const Rule> rules() const { return rules_; }
  /// Returns the first rule with this effect that is on for the key.
  const Rule* find(Effect effect, Key key, WorkloadId workload) const {
    return empty() ? nullptr : search(effect, key.base(), workload);
  }

  /// Returns whether any rule is on for the key.
  bool has_remedy(Key key, WorkloadId workload) const {
    return std::ranges::any_of(rules_, [&](const Rule& rule) { return covers(rule, key, workload); });
  }

  /// Passes a request's keys to the detectors.
  void observe(std::span<const Key> keys);
  const std::vector<EventRecord>& detections() const { return detections_; }
  void keep_names() const;

 private:
  const Rule* search(Effect effect, Key key, WorkloadId workload) const;
  bool covers(const Rule& rule, Key key, WorkloadId workload) const {
    if (scheduler_.now() < rule.options.from) return false;
    const Key original = cluster_.versions().original(key);
    if (rule.options.workload) return is_of_workload(original, workload, *rule.options.workload);
    return rule.keys.contains(key.bits()) || (original != key && rule.keys.contains(original.bits()));
  }
  bool is_of_workload(Key key, WorkloadId asking, WorkloadId tenant) const;
  void list_nodes(const Rule& rule);
  void detect(Rule& rule, const DetectOptions& options);

  const Model& model_;
  Scheduler& scheduler_;
  Cluster& cluster_;
  const Traffic& traffic_;
  std::vector<Rule> rules_;
  std::vector<EventRecord> detections_;
};

}  // namespace stampede
