#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/options/tier.hpp"
#include "workloads/workload.hpp"

namespace stampede {

class Handover;
struct HandoverSetup;
struct SettingsChange;

/// A row of the table of rebalancing strategies.
struct RebalanceKind {
  std::string_view name;
  std::vector<OptionSpec> options;
  std::unique_ptr<Handover> (*build)(const HandoverSetup&);
  /// The strategy carries items over, so it needs the text of each cached key. No other suits a database.
  bool moves_data = false;
};

enum class Action : std::uint8_t {
  join,
  leave,
  crash,
  flush,
  restart,
  replace,
  reweight,
  repartition,
  slow,
  throttle,
  set,
  fail
};
inline constexpr std::array<std::string_view, 12> kActionNames{
    "join",     "leave",       "crash", "flush",    "restart", "replace",
    "reweight", "repartition", "slow",  "throttle", "set",     "fail"};

constexpr std::string_view name_of(Action action) { return kActionNames[static_cast<std::size_t>(action)]; }

/// Returns whether the action is a planned change of the keys' owners, which takes a rebalancing strategy.
constexpr bool changes_membership(Action action) {
  return action == Action::join || action == Action::leave || action == Action::replace ||
         action == Action::reweight || action == Action::repartition;
}

/// Returns whether the action is on one tier, and not on the traffic or the settings.
constexpr bool acts_on_tier(Action action) { return action != Action::throttle && action != Action::set; }

enum class ForEach : std::uint8_t { none, node, zone };

/// The nodes that an event acts on. With neither names nor a count, it acts on all of them.
struct NodeChoice {
  /// For a join, these are the new members. One without a name is given one.
  std::vector<Member> named;
  /// This chooses that many nodes from the end of the tier's list.
  std::optional<std::size_t> count;
  std::optional<std::string> zone;
  /// The scenario is run once for each node or zone, which an `Experiment` puts in `named` or `zone`.
  ForEach each = ForEach::none;
};

struct EventOptions {
  std::string name;
  Origin origin;
  /// This counts from the start of the run, or from the end of the event that this one comes `after`.
  Duration at{};
  std::optional<std::size_t> after;
  /// If a migration has made a step impossible at its time, the step waits until it is possible.
  bool may_be_postponed = false;
  Action action = Action::join;
  Tier tier = Tier::cache;
  NodeChoice nodes;
  /// The action takes this many nodes at a time, with `every` between two batches.
  std::optional<std::size_t> batch;
  Duration every{};

  // Each of the other fields applies only to some actions.
  Policy<RebalanceKind> rebalance;
  /// These describe a crash or a restart.
  bool hangs = false;
  Duration eject_after = kNever;
  bool keep_data = false;
  /// These describe the nodes that a replacement brings in.
  std::vector<std::string> with;
  bool keep_position = true;
  Policy<PartitionerKind> partitioner;
  /// A slow node's service takes this many times as long.
  double factor = 1;
  /// A throttle admits these shares at its start and at its end. The first is also the share of the items
  /// that a flush loses, and of the requests that `fail` fails.
  std::array<double, 2> share{1, 1};
  /// A throttle with no workload applies to all of them.
  std::optional<WorkloadId> workload;
  /// This is the new weight of the nodes that do not give their own.
  std::optional<double> weight;
  std::shared_ptr<const SettingsChange> settings;
  /// This is a restart's downtime, or else how long the event lasts.
  Duration duration = kNever;

  bool migrates() const { return rebalance.kind != nullptr && rebalance.kind->moves_data; }
};

}  // namespace stampede
