#include "results/text/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/wording.hpp"
#include "results/summary/saturation.hpp"
#include "results/text/application_findings.hpp"
#include "results/text/balance.hpp"
#include "results/text/forecast_text.hpp"
#include "results/text/verdict_text.hpp"

namespace stampede {
namespace {

using Findings = std::vector<Finding>;
constexpr std::size_t kMostListed = 3;

void note_verdict(const RunResult& result, Findings& findings) {
  findings.push_back({"verdict", fmt::format("{} {}", verdict_with_chance(result), explain_verdict(result))});
  for (std::string& text : describe_forecast(result)) findings.push_back({"forecast", std::move(text)});
  if (!result.cases.empty()) findings.push_back({"cases", describe_cases(result.cases, result.expectations)});
  for (std::string& text : describe_harm(result)) findings.push_back({"harm", std::move(text)});
  const Verdict control = result.analysis.control_verdict.value_or(Verdict::healthy);
  if (control < Verdict::degraded) return;
  findings.push_back(
      {"control",
       fmt::format("Even without the events the cluster is {}, so it is a poor baseline for judging them.",
                   name_of(control))});
}

void note_gates(const RunResult& result, Findings& findings) {
  for (const EventRecord& event : result.run.events) {
    const auto options = std::ranges::find(result.model.events, event.name, &EventOptions::name);
    if (options == result.model.events.end() || !options->has_gates()) continue;
    std::string text = fmt::format("The event {} took {}", in_quotes(event.name),
                                   counted(static_cast<double>(event.batches.size()), "step", "steps"));
    if (event.end && !event.waits.empty())
      text += fmt::format(" in {}", seconds(*event.end - event.start + event.waits.front()));
    if (event.stopped_at)
      text += fmt::format(", and was stopped at {}", seconds(result.clock(*event.stopped_at)));
    if (event.waited() > Duration{})
      text += fmt::format(". It waited for {} in all, and at most {} for one step", seconds(event.waited()),
                          seconds(std::ranges::max(event.waits)));
    findings.push_back({"steps", text + "."});
  }
}

/// A node that is full but keeps nobody waiting does no harm.
void note_saturation(const RunResult& result, Tier tier, Findings& findings) {
  std::vector<Saturation> periods = saturations(result.run);
  std::erase_if(periods, [&](const Saturation& period) {
    return result.node(period.node).tier != tier || period.queue_max == 0;
  });
  if (periods.empty()) return;
  std::map<NodeId, Duration> totals;
  for (const Saturation& period : periods) totals[period.node] += period.length;
  const auto [worst, total] =
      *std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; });
  std::erase_if(periods, [node = worst](const Saturation& period) { return period.node != node; });
  std::string text = fmt::format(
      "{} is saturated from {} for {}{}, with up to {} waiting.", printable(result.node(worst).name),
      seconds(result.clock(periods.front().start)), seconds(total),
      periods.size() > 1 ? fmt::format(" in all, in {} spells", periods.size()) : "",
      grouped(std::ranges::max(periods, {}, &Saturation::queue_max).queue_max));
  if (totals.size() > 1)
    text += fmt::format(" saturation.csv has {} of the {}.",
                        counted(static_cast<double>(totals.size() - 1), "more node", "more nodes"),
                        name_of(tier));
  findings.push_back({"saturation", text});
}

void note_retries(const RunResult& result, Findings& findings) {
  const Counts& counts = result.run.total.counts;
  const double more = ratio(counts(Count::retries), counts(Count::requests)).value_or(0);
  if (more < 0.1) return;
  std::vector<std::string> parts;
  if (counts(Count::user_retries) > 0) parts.push_back(grouped(counts(Count::user_retries)) + " by users");
  if (counts(Count::retries) > counts(Count::user_retries))
    parts.push_back(grouped(counts(Count::retries) - counts(Count::user_retries)) + " by clients");
  findings.push_back({"retries", fmt::format("Retries add {} to the requests{}: {}.", rough_percent(more),
                                             result.analysis.verdict == Verdict::metastable
                                                 ? ", and keep up the load that sustains the collapse"
                                                 : "",
                                             fmt::join(parts, " and "))});
}

void note_copies(const RunResult& result, Findings& findings) {
  std::size_t listed = 0;
  for (const HotKeyRecord& key : result.run.hot_keys) {
    for (const Tier tier : kTiers) {
      if (!key.copying || !result.model.has(tier) || (tier == Tier::database && key.copying->needs_cache))
        continue;
      const ShardMap& shard_map = *result.run.final_state.shard_maps[tier];
      const std::size_t nodes = key.nodes[tier].size();
      if (nodes >= key.copying->copies || shard_map.nodes_up() == 1 || ++listed > kMostListed) continue;
      const bool is_tagged = key.key.find('{') != std::string::npos && nodes == 1;
      findings.push_back(
          {"copies",
           fmt::format("{} copies landed on {} of the {} for {}{}.{}", key.copying->copies,
                       counted(static_cast<double>(nodes), "node", "nodes"), name_of(tier),
                       in_quotes(key.key), is_tagged ? ", as only its hash tag is hashed" : "",
                       nodes < shard_map.nodes_up() ? " spread = \"distinct\" keeps them apart." : "")});
    }
  }
}

void note_queries(const RunResult& result, Findings& findings) {
  const Counts& counts = result.run.total.counts;
  const double queries = counts(Count::db_queries);
  const double wasted = ratio(counts(Count::db_wasted_nanos), counts(Count::db_busy_nanos)).value_or(0);
  const double duplicates =
      result.model.cache ? counts(Count::db_duplicates) : 0;  // Duplicates are normal without a cache.
  if (duplicates + counts(Count::db_retries) <= queries / 10 && wasted < 0.05) return;
  const std::string reads =
      result.model.cache
          ? fmt::format("first reads of a key, {} duplicates of one under way", grouped(duplicates))
          : "first attempts to read";
  const double first_reads = counts(Count::db_first_fills) + counts(Count::db_duplicates) - duplicates;
  findings.push_back(
      {"queries",
       fmt::format("Of {} database queries, {} were {}, {} retries and {} writes. "
                   "{} of the database's time was spent on answers that nobody waited for.",
                   grouped(queries), grouped(first_reads), reads, grouped(counts(Count::db_retries)),
                   grouped(counts(Count::db_writes)), percent(wasted))});
}

void note_prices(const Recording& run, Findings& findings) {
  const Counts& counts = run.total.counts;
  if (counts(Count::stale_reads) > 0) {
    findings.push_back(
        {"staleness",
         fmt::format("{} returned a stale value, and {} is an upper bound on how far out of date any was.",
                     counted(counts(Count::stale_reads), "read", "reads"), seconds(run.stalest))});
  }
  if (counts(Count::lost_increments) > 0) {
    findings.push_back(
        {"staleness", fmt::format("The loss of a cache node took {} with it.",
                                  counted(counts(Count::lost_increments), "acknowledged increment",
                                          "acknowledged increments"))});
  }
  if (counts(Count::sold) > 0) {
    findings.push_back(
        {"stock",
         fmt::format("The run accepted {}, {} of them beyond the stock. It refused {} while stock remained.",
                     counted(counts(Count::sold), "reservation", "reservations"),
                     grouped(counts(Count::oversold)), grouped(counts(Count::refused_in_stock)))});
  }
}

}  // namespace

std::vector<Finding> findings_of(const RunResult& result) {
  Findings findings;
  note_verdict(result, findings);
  note_gates(result, findings);
  note_retries(result, findings);
  std::ranges::move(application_findings(result), std::back_inserter(findings));
  for (const Tier tier : kTiers) {
    note_saturation(result, tier, findings);
    for (std::string& text : describe_balance(result, tier)) findings.push_back({"balance", std::move(text)});
  }
  note_copies(result, findings);
  note_queries(result, findings);
  note_prices(result.run, findings);
  for (const std::string& warning : result.warnings) findings.push_back({"warning", warning});
  return findings;
}

}  // namespace stampede
