#include "studies/plan/tested_text.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/printable.hpp"
#include "base/wording.hpp"
#include "results/text/forecast_text.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostNamesListed = 6;

std::string some_names(std::vector<std::string> names) {
  const std::size_t more = names.size() - std::min(names.size(), kMostNamesListed);
  names.resize(names.size() - more);
  return printable(
      fmt::format("{}{}", fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : ""));
}

std::string millis_text(Duration time) { return rounded(to_millis(time)) + " ms"; }

std::string workload_text(const WorkloadOptions& workload) {
  if (workload.trace)
    return fmt::format("{} replays {}", workload.name, workload.trace->file.filename().string());
  const std::string pace =
      workload.closed ? counted(workload.closed->users, "user", "users")
                      : fmt::format("{}{} requests a second", workload.rate.points.size() > 1 ? "up to " : "",
                                    rounded(workload.rate.peak()));
  return fmt::format(
      "{} has {} for {}{}", workload.name, pace, counted(static_cast<double>(workload.keys), "key", "keys"),
      workload.may_write() ? fmt::format(", with {} writes", rough_percent(workload.write_share())) : "");
}

std::string on_traffic(const Scenario& scenario) {
  std::vector<std::string> parts;
  for (const WorkloadOptions& workload : scenario.model.workloads) parts.push_back(workload_text(workload));
  std::string text = fmt::format("The traffic: {}.", some_names(parts));
  if (scenario.load != 1)
    text += fmt::format(" That is {} times what the scenario's workloads state.", rounded(scenario.load));
  if (scenario.model.duration < kNever)
    text += fmt::format(" Each run lasts {}.", seconds(scenario.model.duration));
  std::vector<std::string> ranges;
  for (const UncertainKey& range : scenario.uncertain)
    ranges.push_back(fmt::format("{} ({} to {})", range.key, drawn_amount(range.at(0.05), range.kind),
                                 drawn_amount(range.at(0.95), range.kind)));
  return ranges.empty() ? text
                        : text + fmt::format(" Each draws anew, nine times in ten within these ranges: {}.",
                                             some_names(ranges));
}

std::string targets_text(const EventOptions& event, const TestedScenario& tested) {
  const std::string one =
      acts_on_clients(event.action) ? "client" : fmt::format("{} node", name_of(event.tier));
  const NodeChoice& nodes = event.nodes;
  if (nodes.each == ForEach::zone)
    return fmt::format("every {} in one zone, which every run tries for each zone ({})", one,
                       some_names(tested.cases));
  if (nodes.each == ForEach::node)
    return fmt::format("one {}, which every run tries for each of the {}", one, tested.cases.size());
  if (!nodes.named.empty() && !nodes.named.front().name.empty()) {
    const std::vector<std::string_view> names = names_of(nodes.named);
    return some_names({names.begin(), names.end()});
  }
  const std::size_t count = nodes.count.value_or(nodes.named.size());
  return (count > 0 ? counted(static_cast<double>(count), one, one + "s") : "every " + one) +
         (nodes.zone && count == 0 ? " in zone " + printable(*nodes.zone) : "");
}

std::string extent_text(const EventOptions& event, const Model& model) {
  const std::string share = rough_percent(event.share[0]);
  const std::string workload =
      event.workload ? " of " + printable(model.workloads[*event.workload].name) : "";
  switch (event.action) {
    case Action::flush: return event.share[0] < 1 ? fmt::format(" ({} of the items)", share) : "";
    case Action::fail: return fmt::format(" ({} of the calls)", share);
    case Action::rekey: return fmt::format(" ({} of the keys{})", share, workload);
    case Action::throttle: return fmt::format(" (admitting {} of the requests{} at first)", share, workload);
    case Action::slow: return fmt::format(" (by a factor of {})", rounded(event.factor));
    case Action::set: return fmt::format(" ({})", some_names(event.settings->texts));
    default: return "";
  }
}

std::string pace_text(const EventOptions& event) {
  std::string text =
      event.batch ? fmt::format(", {} at a time, {} apart", *event.batch, seconds(event.every)) : "";
  for (const Gate& gate : event.when) text += ", waiting for " + printable(gate.text);
  for (const Gate& gate : event.stop_when) text += ", stopping if " + printable(gate.text);
  return text;
}

std::string event_text(const EventOptions& event, const TestedScenario& tested) {
  // These follow the order of `Action`.
  constexpr std::array kNouns{"the addition",
                              "the removal",
                              "a crash",
                              "a flush",
                              "a restart",
                              "the replacement",
                              "a new weight",
                              "a new partitioner",
                              "a slowdown",
                              "a throttle",
                              "a change of settings",
                              "errors",
                              "new names for keys",
                              "the addition",
                              "the removal",
                              "a restart"};
  std::string text = event.after ? "after " + printable(tested.scenario.model.events[*event.after].name)
                                 : "at " + seconds(event.at);
  text += fmt::format(", {}", kNouns.at(static_cast<std::size_t>(event.action)));
  if (acts_on_clients(event.action) || (acts_on_tier(event.action) && event.action != Action::repartition))
    text += " of " + targets_text(event, tested);
  text += extent_text(event, tested.scenario.model) + pace_text(event);
  if (event.duration < kNever) text += ", for " + seconds(event.duration);
  return text;
}

std::string on_events(const TestedScenario& tested) {
  std::vector<std::string> parts;
  for (const EventOptions& event : tested.scenario.model.events) parts.push_back(event_text(event, tested));
  if (parts.empty()) return "No failure or change was tested.";
  const std::size_t more = parts.size() - std::min(parts.size(), kMostNamesListed);
  parts.resize(parts.size() - more);
  return fmt::format("What it has to survive: {}{}.", fmt::join(parts, "; "),
                     more > 0 ? fmt::format("; and {} more events", more) : "");
}

std::string on_limits(const Plan& plan) {
  std::vector<std::string> parts;
  for (const Expectation& requirement : plan.requirements.all())
    parts.push_back(requirement.in_words() + (plan.requirements.is_assumed(requirement)
                                                  ? " (assumed, as the scenario sets no such limit)"
                                                  : ""));
  const Duration timeout = plan.tested.scenario.model.clients.timeout;
  return fmt::format(
      "The limits: {}.{}", fmt::join(parts, "; "),
      timeout < kNever ? fmt::format(" An attempt fails after {}.", millis_text(timeout)) : "");
}

std::string nodes_text(const TestedScenario& tested, Tier tier) {
  return counted(static_cast<double>(tested.nodes[tier]), fmt::format("{} node", name_of(tier)),
                 fmt::format("{} nodes", name_of(tier)));
}

std::string on_nodes(const TestedScenario& tested) {
  const Model& model = tested.scenario.model;
  const std::string database =
      fmt::format("{}, each serving {} at once, of {} on average", nodes_text(tested, Tier::database),
                  counted(model.database.station.concurrency, "query", "queries"),
                  millis_text(model.database.service.mean()));
  if (!model.cache) return fmt::format("The cluster: {}.", database);
  const std::optional<Capacity>& room = model.cache->capacity;
  const std::string size = !room            ? "unlimited room"
                           : room->is_bytes ? format_bytes(room->amount)
                                            : counted(static_cast<double>(room->amount), "item", "items");
  return fmt::format("The cluster: {}, each with {}; and {}.", nodes_text(tested, Tier::cache), size,
                     database);
}

std::string on_cost(const Plan& plan) {
  const Model& model = plan.tested.scenario.model;
  std::vector<std::string> parts;
  for (const Tier tier : kTiers) {
    if (const auto price = model.has(tier) ? model.tier(tier).price : std::nullopt)
      parts.push_back(fmt::format("{} at {}", nodes_text(plan.tested, tier), price_text(plan, *price)));
  }
  const std::optional<double> cost = plan.outcome().cost;
  return cost ? fmt::format("The cost: {}, which is {} in all.", fmt::join(parts, " and "),
                            price_text(plan, *cost))
              : "";
}

}  // namespace

std::string price_text(const Plan& plan, double cost) {
  const std::string& currency = plan.tested.scenario.labels.currency;
  return (cost == std::floor(cost) || cost >= 10'000 ? grouped(cost) : fmt::format("{:.6g}", cost)) +
         (currency.empty() ? "" : " " + printable(currency));
}

double peak_rate(const Model& model) {
  double rate = 0;
  for (const WorkloadOptions& workload : model.workloads) {
    if (workload.rate.points.empty()) return 0;
    rate += workload.rate.peak();
  }
  return rate;
}

std::string_view kind_of_case(const Model& model) {
  return std::ranges::any_of(model.events,
                             [](const EventOptions& event) { return event.nodes.each == ForEach::zone; })
             ? "zone"
             : "node";
}

std::vector<Finding> describe_tested(const Plan& plan) {
  return {{"nodes", on_nodes(plan.tested)},
          {"cost", on_cost(plan)},
          {"traffic", on_traffic(plan.tested.scenario)},
          {"events", on_events(plan.tested)},
          {"limits", on_limits(plan)}};
}

}  // namespace stampede
