#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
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
  fail,
  rekey,
  // A scenario spells these as `join`, `leave` and `restart` with `tier = "clients"`.
  add_clients,
  remove_clients,
  restart_clients
};
inline constexpr std::array<std::string_view, 13> kActionNames{
    "join",        "leave", "crash",    "flush", "restart", "replace", "reweight",
    "repartition", "slow",  "throttle", "set",   "fail",    "rekey"};
/// These are the actions that clients have too, in the order of their own.
inline constexpr std::array kActionsOfClients{Action::join, Action::leave, Action::restart};

constexpr bool acts_on_clients(Action action) { return action >= Action::add_clients; }

constexpr std::string_view name_of(Action action) {
  const auto index = static_cast<std::size_t>(action);
  return kActionNames[acts_on_clients(action)
                          ? static_cast<std::size_t>(kActionsOfClients[index - kActionNames.size()])
                          : index];
}

/// Returns whether the action is a planned change of the keys' owners, which takes a rebalancing strategy.
constexpr bool changes_membership(Action action) {
  return action == Action::join || action == Action::leave || action == Action::replace ||
         action == Action::reweight || action == Action::repartition;
}

/// Returns whether the action is on one tier, and not on the clients, the traffic or the settings.
constexpr bool acts_on_tier(Action action) {
  return action != Action::throttle && action != Action::set && action < Action::rekey;
}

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

/// What the last few seconds looked like, by the names of the columns of `timeseries.csv`. Counts are per
/// second.
using Readings = std::map<std::string_view, double>;
inline constexpr Duration kReadingSpan = std::chrono::seconds(5);
inline constexpr Duration kReadingPeriod = std::chrono::seconds(1);

/// A condition of `when` or `stop_when`. It does not hold while its column has no value.
struct Gate {
  std::string_view column;
  std::function<bool(double)> admits;
  /// This is the condition as the scenario spells it.
  std::string text;

  bool holds(const Readings& readings) const {
    return readings.contains(column) && admits(readings.at(column));
  }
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

  /// Each batch waits until all of the first hold. The rest are given up if any of the second does.
  std::vector<Gate> when;
  std::vector<Gate> stop_when;
  /// Before a stretch there is no traffic to watch, so these say what the gates did in the fluid model.
  std::vector<Time> earlier_batches;
  Time earlier_stop = kNever;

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
  /// that a flush loses, of the keys that get new names, and of the requests that `fail` fails.
  std::array<double, 2> share{1, 1};
  /// A throttle or a rekey with no workload applies to all of them.
  std::optional<WorkloadId> workload;
  /// This is the new weight of the nodes that do not give their own.
  std::optional<double> weight;
  std::shared_ptr<const SettingsChange> settings;
  /// This is a restart's downtime, or else how long the event lasts.
  Duration duration = kNever;

  bool has_gates() const { return !when.empty() || !stop_when.empty(); }
  bool migrates() const { return rebalance.kind != nullptr && rebalance.kind->moves_data; }
};

}  // namespace stampede
