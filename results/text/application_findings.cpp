#include "results/text/application_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "base/wording.hpp"
#include "results/judgement/measures.hpp"

namespace stampede {

namespace {

constexpr std::size_t kMostNamed = 3;

/// An activity that occupies workers, and how often a worker was found in it.
struct WorkerHolder {
  double count;
  std::string doing;
};

/// Names a single node instead of the tier if that node has at least twice its share of the tier's waits.
WorkerHolder tier_as_holder(const RunResult& result, Tier tier) {
  const std::vector<std::uint64_t>& waits = result.run.worker_waits.on_nodes;
  const std::vector<NodeState>& nodes = result.run.final_state.nodes;
  std::uint64_t total = 0;
  std::optional<std::size_t> worst;
  for (std::size_t id = 0; id < waits.size(); ++id) {
    if (nodes[id].tier != tier) continue;
    total += waits[id];
    if (!worst || waits[id] > waits[*worst]) worst = id;
  }
  const auto size = static_cast<std::uint64_t>(std::ranges::count(nodes, tier, &NodeState::tier));
  if (worst && total > 0 && waits[*worst] * std::min<std::uint64_t>(size, 4) >= 2 * total)
    return {static_cast<double>(waits[*worst]), "waiting for " + printable(nodes[*worst].name)};
  return {static_cast<double>(total), fmt::format("waiting for the {}", name_of(tier))};
}

std::string what_holds_workers(const RunResult& result) {
  const WorkerWaits& waits = result.run.worker_waits;
  const auto all = static_cast<double>(std::reduce(waits.on_nodes.begin(), waits.on_nodes.end()) +
                                       waits.on_other_reads + waits.at_work + waits.in_backoff);
  std::vector<WorkerHolder> holders{
      tier_as_holder(result, Tier::cache),
      tier_as_holder(result, Tier::database),
      {static_cast<double>(waits.on_other_reads), "waiting for another read's query"},
      {static_cast<double>(waits.at_work), "doing the application's own work"},
      {static_cast<double>(waits.in_backoff), "waiting to retry"}};
  if (const auto connections = static_cast<double>(waits.on_connections); connections > 0.05 * all)
    holders[1].doing += fmt::format(" ({} for a connection to it)", rough_percent(connections / all));
  std::ranges::stable_sort(holders, std::greater<>(), &WorkerHolder::count);
  std::vector<std::string> parts;
  for (const WorkerHolder& holder : holders) {
    if (holder.count > 0.05 * all)
      parts.push_back(fmt::format("{} were {}", rough_percent(holder.count / all), holder.doing));
  }
  return parts.empty() ? ""
                       : fmt::format(" While all the workers were busy, {}.", fmt::join(parts, ", and "));
}

void note_workers(const RunResult& result, std::vector<Finding>& findings) {
  const Recording& run = result.run;
  Duration saturated{};
  std::uint64_t queue_max = 0;
  for (std::size_t i = measured(run).first; i < run.windows.size(); ++i) {
    if (run.windows[i].clients.worker_utilization.value_or(0) >= kSaturated) saturated += run.length_of(i);
    queue_max = std::max(queue_max, run.windows[i].clients.worker_queue_max);
  }
  if (saturated > Duration{}) {
    findings.push_back(
        {"workers",
         fmt::format("Workers were the bottleneck for {}, with up to {} waiting for one.{}",
                     seconds(saturated), counted(static_cast<double>(queue_max), "request", "requests"),
                     what_holds_workers(result))});
  }
  const Counts& counts = run.total.counts;
  if (counts(Count::failed_hits) == 0) return;
  findings.push_back(
      {"workers", fmt::format("{} of the {} that failed were cache hits whose users had stopped waiting.",
                              grouped(counts(Count::failed_hits)),
                              counted(counts(Count::failed), "request", "requests"))});
}

void note_ejections(const RunResult& result, std::vector<Finding>& findings) {
  if (result.run.ejections.empty()) return;
  std::map<NodeId, double> ejections_of;
  std::vector<NodeId> in_order;
  for (const EjectionPeriod& period : result.run.ejections) {
    if (ejections_of[period.node]++ == 0) in_order.push_back(period.node);
  }
  std::vector<std::string> parts;
  for (const NodeId node : std::span(in_order).first(std::min(in_order.size(), kMostNamed)))
    parts.push_back(fmt::format("{} ({})", printable(result.node(node).name),
                                counted(ejections_of[node], "time", "times")));
  if (in_order.size() > kMostNamed)
    parts.push_back("and " +
                    counted(static_cast<double>(in_order.size() - kMostNamed), "other node", "other nodes"));
  findings.push_back(
      {"ejection",
       fmt::format(
           "From {} on, these nodes were ejected by at least one client: {}. ejections.csv has the times.",
           seconds(result.clock(result.run.ejections.front().start)), fmt::join(parts, ", "))});
}

void note_failovers(const RunResult& result, std::vector<Finding>& findings) {
  const Counts& counts = result.run.total.counts;
  if (counts(Count::failovers) == 0) return;
  findings.push_back({"failover", fmt::format("Replicas took over in {}, which lost {}.",
                                              counted(counts(Count::failovers), "failover", "failovers"),
                                              counts(Count::lost_writes) == 0
                                                  ? "no writes"
                                                  : counted(counts(Count::lost_writes), "write", "writes") +
                                                        " that they had not yet received")});
}

}  // namespace

std::vector<Finding> application_findings(const RunResult& result) {
  std::vector<Finding> findings;
  note_workers(result, findings);
  note_ejections(result, findings);
  note_failovers(result, findings);
  return findings;
}

}  // namespace stampede
