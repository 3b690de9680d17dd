#include "results/run_tables.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"
#include "results/forecast_tables.hpp"
#include "results/report/result_file.hpp"
#include "results/summary/outcomes.hpp"
#include "results/summary/saturation.hpp"
#include "results/text/findings.hpp"
#include "results/text/forecast_text.hpp"

namespace stampede {
namespace {

std::string_view tier_name(const NodeState& node) {
  return node.role == Role::gutter ? "gutter" : name_of(node.tier);
}

std::string node_names(const RunResult& result, const std::vector<NodeId>& nodes) {
  std::vector<std::string_view> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.emplace_back(result.node(node).name);
  return fmt::format("{}", fmt::join(names, " "));
}

std::vector<std::string> with_outcomes(std::vector<std::string> columns) {
  return joined(std::move(columns), {kOutcomeNames.begin(), kOutcomeNames.end()});
}

RowWriter& outcome_cells(RowWriter& out, const Outcomes& outcomes) {
  for (const std::optional<double>& value : outcome_values(outcomes)) out.cells(value);
  return out;
}

void tier_cells(RowWriter& out, const TierSample& tier, bool exists) {
  const auto if_any = [&](double value) { return exists ? std::optional(value) : std::nullopt; };
  out.cells(if_any(tier.queue_max), if_any(tier.utilization),
            ratio(static_cast<double>(tier.most_offered) * tier.nodes, static_cast<double>(tier.offered)),
            if_any(tier.nodes));
}

void write_series(const Model& model, const Recording& run, const std::vector<bool>& impaired,
                  RowWriter& out) {
  for (std::size_t i = 0; i < run.windows.size(); ++i) {
    const Window& window = run.windows[i];
    const Counts& n = window.counts;
    outcome_cells(out.cells(model.origin + run.start_of(i)), window);
    out.cells(n(Count::db_first_fills), n(Count::db_duplicates), n(Count::db_retries), n(Count::db_writes),
              window.database_capacity());
    tier_cells(out, window.tiers[Tier::database], true);
    tier_cells(out, window.tiers[Tier::cache], model.has(Tier::cache));
    out.cells(n(Count::migrated), impaired.empty() ? std::nullopt : std::optional(impaired[i] ? 1 : 0),
              run.length_of(i));
    out.cells(n(Count::failed_hits), window.clients.worker_utilization, window.clients.worker_queue_max);
    for (const WaitPlace place :
         {WaitPlace::worker, WaitPlace::connection, WaitPlace::cache, WaitPlace::database})
      out.cells(mean_wait_ms(run, {i, i + 1}, place));
    out.row(n(Count::ejections), n(Count::returns));
  }
}

void write_nodes(const RunResult& result, RowWriter& out) {
  const Recording& run = result.run;
  std::vector<std::size_t> next(run.nodes.size());
  for (std::size_t window = 0; window < run.windows.size(); ++window) {
    for (const Tier tier : kTiers) {
      for (std::size_t id = 0; id < run.nodes.size(); ++id) {
        const NodeState& node = result.node(static_cast<NodeId>(id));
        if (node.tier != tier || next[id] == run.nodes[id].size() || run.nodes[id][next[id]].window != window)
          continue;
        const NodeSample& sample = run.nodes[id][next[id]++];
        out.row(result.clock(run.start_of(window)), tier_name(node), node.name, sample.requests,
                sample.utilization, sample.queue_max,
                tier == Tier::cache ? std::optional(sample.items) : std::nullopt);
      }
    }
  }
}

void write_workloads(const RunResult& result, RowWriter& out) {
  for (std::size_t id = 0; id < result.model.workloads.size(); ++id) {
    outcome_cells(out.cells(result.model.workloads[id].name), result.run.workload_totals[id]).end_row();
  }
}

void write_workload_series(const RunResult& result, RowWriter& out) {
  for (std::size_t window = 0; window < result.run.windows.size(); ++window) {
    for (std::size_t id = 0; id < result.model.workloads.size(); ++id) {
      out.cells(result.clock(result.run.start_of(window)), result.model.workloads[id].name);
      outcome_cells(out, result.run.outcomes(window, static_cast<WorkloadId>(id))).end_row();
    }
  }
}

void write_events(const RunResult& result, RowWriter& out) {
  for (std::size_t i = 0; i < result.run.events.size(); ++i) {
    const EventRecord& event = result.run.events[i];
    const Impact& impact = result.analysis.impacts[i];
    out.row(
        result.clock(event.start), result.clock(event.end), event.name, event.action,
        event.tier ? name_of(*event.tier) : (event.is_on_clients ? "clients" : ""),
        fmt::format("{}", fmt::join(event.nodes, " ")), event.keys_moved, event.traffic_moved,
        impact.hit_ratio_before, impact.hit_ratio_min, impact.db_peak_per_s, impact.db_peak_factor,
        impact.excess_db_queries, impact.recovery,
        event.stopped_at ? TableCell("stopped") : (impact.verdict ? TableCell(*impact.verdict) : TableCell()),
        event.waited());
  }
}

void write_batches(const RunResult& result, RowWriter& out) {
  for (const EventRecord& event : result.run.events) {
    for (std::size_t i = 0; i < event.batches.size(); ++i)
      out.row(result.clock(event.batches[i]), event.name, i + 1, event.waits[i]);
  }
}

void write_summary(const RunResult& result, RowWriter& out) {
  for (const Metric& metric : result.summary.metrics) out.row(metric.name, metric.value);
}

void write_expectations(const RunResult& result, RowWriter& out) {
  for (const Expectation& expectation : result.expectations) {
    out.row(expectation.metric(), expectation.condition(), result.summary[expectation.metric()],
            result.meets(expectation) ? 1 : 0, result.chance_of(expectation), expectation.in_words());
  }
}

void write_findings(const RunResult& result, RowWriter& out) {
  for (const Finding& finding : findings_of(result)) out.row(finding.topic, finding.text);
  if (!result.name.empty()) out.row("scenario", result.name);
  write_labels(result.labels, out);
}

void write_hot_keys(const RunResult& result, RowWriter& out) {
  for (const HotKeyRecord& key : result.run.hot_keys) {
    out.row(key.key, key.requests,
            ratio(static_cast<double>(key.requests), static_cast<double>(result.run.keys_requested)),
            node_names(result, key.nodes[result.model.first_tier()]),
            node_names(result, key.nodes[Tier::database]), fmt::format("{}", fmt::join(key.remedies, " ")),
            result.clock(key.remedy_from));
  }
}

void write_saturation(const RunResult& result, RowWriter& out) {
  for (const Saturation& period : saturations(result.run)) {
    out.row(result.clock(period.start), period.length, tier_name(result.node(period.node)),
            result.node(period.node).name, period.queue_max);
  }
}

void write_ejections(const RunResult& result, RowWriter& out) {
  for (const EjectionPeriod& period : result.run.ejections)
    out.row(result.clock(period.start), result.clock(period.end), result.node(period.node).name,
            period.most_clients);
}

void write_ownership(const RunResult& result, RowWriter& out) {
  for (const Ownership& state : result.run.ownership) {
    for (const Ownership::Share& share : state.shares) {
      out.row(result.clock(state.time), state.event, name_of(state.tier), result.node(share.node).name,
              share.keys, share.traffic);
    }
  }
}

void write_ring(const RunResult& result, RowWriter& out) {
  for (const Ownership& state : result.run.ownership) {
    for (const Arc& arc : state.arcs) {
      out.row(result.clock(state.time), state.event, name_of(state.tier),
              result.node(static_cast<NodeId>(arc.member)).name, arc.end);
    }
  }
}

void write_run_series(const RunResult& result, RowWriter& out) {
  write_series(result.model, result.run, result.analysis.impaired, out);
}

void write_control_series(const RunResult& result, RowWriter& out) {
  if (result.control) write_series(result.model, *result.control, {}, out);
}

void write_cases(const RunResult& result, RowWriter& out) {
  const CaseResult* const worst =
      result.cases.empty() ? nullptr : &worst_case(result.cases, result.expectations);
  for (const CaseResult& one : result.cases) {
    out.cells(
        one.name, &one == worst,
        result.expectations.empty() ? std::nullopt : std::optional(one.missed(result.expectations) == 0),
        !one.unfinished);
    for (const Metric& metric : one.summary.metrics) out.cells(metric.value);
    for (const auto& [name, value] : one.summary.of_workloads) out.cells(value);
    out.row(one.what_it_misses(result.expectations));
  }
}

std::vector<ResultTable> every_run_table(const RunResult& result) {
  const std::vector<std::string> series =
      joined(with_outcomes({"time_s"}), {"db_first_fills",   "db_duplicates",     "db_retries",
                                         "db_writes",        "db_capacity_per_s", "db_queue_max",
                                         "db_utilization",   "db_skew",           "db_nodes",
                                         "cache_queue_max",  "cache_utilization", "cache_skew",
                                         "cache_nodes",      "migrated_items",    "impaired",
                                         "duration_s",       "failed_hits",       "worker_utilization",
                                         "worker_queue_max", "worker_wait_ms",    "connection_wait_ms",
                                         "cache_wait_ms",    "db_wait_ms",        "ejections",
                                         "returns"});
  return {
      table_of("summary.csv", {"metric", "value"}, write_summary, result),
      table_of("timeseries.csv", series, write_run_series, result),
      table_of("control.csv", series, write_control_series, result),
      table_of("nodes.csv", {"time_s", "tier", "node", "requests", "utilization", "queue_max", "items"},
               write_nodes, result),
      table_of("workloads.csv", with_outcomes({"workload"}), write_workloads, result),
      table_of("workload_timeseries.csv", with_outcomes({"time_s", "workload"}), write_workload_series,
               result),
      table_of("events.csv",
               {"time_s", "end_s", "name", "action", "tier", "nodes", "keys_moved", "traffic_moved",
                "hit_ratio_before", "hit_ratio_min", "db_peak_per_s", "db_peak_factor", "excess_db_queries",
                "recovery_s", "verdict", "waited_s"},
               write_events, result),
      table_of("steps.csv", {"time_s", "event", "step", "waited_s"}, write_batches, result),
      table_of("expectations.csv", {"metric", "condition", "value", "met", "pass_chance", "words"},
               write_expectations, result),
      table_of("findings.csv", {"topic", "text"}, write_findings, result),
      table_of("hot_keys.csv", {"key", "requests", "share", "node", "db_node", "remedy", "remedy_from_s"},
               write_hot_keys, result),
      table_of("saturation.csv", {"time_s", "duration_s", "tier", "node", "queue_max"}, write_saturation,
               result),
      table_of("ejections.csv", {"time_s", "end_s", "node", "clients"}, write_ejections, result),
      table_of("ownership.csv", {"time_s", "event", "tier", "node", "key_share", "traffic_share"},
               write_ownership, result),
      table_of("ring.csv", {"time_s", "event", "tier", "node", "arc_end"}, write_ring, result),
      table_of("cases.csv",
               joined({"case", "worst", "expectations_met", "events_finished"},
                      joined(columns_of(result.summary), {"missed"})),
               write_cases, result),
  };
}

}  // namespace

std::vector<ResultTable> run_tables(const RunResult& result) {
  std::vector<ResultTable> tables = every_run_table(result);
  std::erase_if(tables, [&](const ResultTable& table) {
    return (table.file == "control.csv" && !result.control) ||
           (table.file == "steps.csv" && !result.model.has_gates()) ||
           (table.file == "cases.csv" && result.cases.empty());
  });
  if (!result.forecast.draws.empty())
    std::ranges::move(forecast_tables(result.forecast), std::back_inserter(tables));
  return tables;
}

PipelineAnswer answer_of(const RunResult& result) {
  PipelineAnswer answer{"run", result.meets_expectations()};
  answer.take(run_tables(result), {"summary.csv"},
              {"expectations.csv", "events.csv", "steps.csv", "cases.csv", "sensitivity.csv", "bands.csv"});
  answer.lists.push_back(table_of(
      "warnings", {"text"},
      [](const RunResult& run, RowWriter& out) {
        for (const std::string& warning : run.warnings) out.row(warning);
      },
      result));
  using Result = CheckedExpectation::Result;
  const std::optional<EventSpan> unfinished = result.unfinished();
  for (const Expectation& expectation : result.expectations) {
    answer.checks.push_back(
        {result.name, expectation.metric() + " " + expectation.condition(),
         result.meets(expectation) ? Result::met : Result::missed,
         fmt::format("Wanted {}; {}{}.", expectation.in_words(), describe_value(result, expectation),
                     unfinished ? ", and " + why_unfinished(*unfinished) : "")});
  }
  // Expectations that each hold often enough may fail in different draws.
  if (const auto chance = result.forecast.pass_chance(); chance && result.expectations.size() > 1)
    answer.checks.push_back({result.name, "pass_chance",
                             *chance >= kLeastPassChance ? Result::met : Result::missed,
                             fmt::format("All hold in {} of the draws.", percent(*chance))});
  return answer;
}

std::vector<std::string> run_table_files() {
  const RunResult none;
  std::vector<std::string> files;
  for (const ResultTable& table : every_run_table(none)) files.push_back(table.file);
  for (const ResultTable& table : forecast_tables(none.forecast)) files.push_back(table.file);
  return files;
}

}  // namespace stampede
