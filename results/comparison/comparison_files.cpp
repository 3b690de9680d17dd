#include "results/comparison/comparison_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "results/comparison/comparison_text.hpp"
#include "results/files/table.hpp"
#include "results/report/report.hpp"
#include "results/report/result_file.hpp"

namespace stampede {
namespace {

RowWriter& option_cells(RowWriter& out, const ComparedOption& option) {
  out.cells(option.scenario);
  for (const std::string& value : option.values) out.cells(value);
  return out;
}

RowWriter& interval_cells(RowWriter& out, const std::optional<MeanInterval>& interval) {
  return interval ? out.cells(interval->mean, interval->low(), interval->high()) : out.cells("", "", "");
}

/// A varied key whose values are times or sizes, which a spreadsheet cannot sort or chart as they are typed.
struct AmountColumn {
  std::size_t key;
  bool is_time;

  std::optional<double> of(const ComparedOption& option) const {
    std::string text = option.values[key];
    std::erase_if(text, [](char c) { return c == '"' || c == '\''; });
    if (const auto time = parse_duration(text); time && is_time) return to_seconds(*time);
    const bool has_unit = text.find_first_not_of("0123456789._") != std::string::npos;
    const auto size = is_time || !has_unit ? std::nullopt : parse_bytes(text);
    return size ? std::optional(static_cast<double>(*size)) : std::nullopt;
  }
};

/// The columns of `runs.csv` that only some comparisons have.
struct ExtraColumns {
  std::vector<AmountColumn> amounts;
  std::set<std::string> of_workloads;
  std::vector<std::string> names;

  explicit ExtraColumns(const Comparison& comparison) {
    for (std::size_t key = 0; key < comparison.keys.size(); ++key) {
      for (const AmountColumn column : {AmountColumn{key, true}, AmountColumn{key, false}}) {
        if (std::ranges::none_of(comparison.options,
                                 [&](const ComparedOption& o) { return column.of(o).has_value(); }))
          continue;
        amounts.push_back(column);
        names.push_back(comparison.keys[key] + (column.is_time ? "_s" : "_bytes"));
        break;
      }
    }
    for (const ComparedOption& option : comparison.options) {
      for (const auto& [name, value] : option.runs.front().of_workloads) of_workloads.insert(name);
    }
    names.insert(names.end(), of_workloads.begin(), of_workloads.end());
    if (comparison.has_cases()) names.insert(names.end(), {"worst_case", "cases", "cases_passed"});
  }
};

void write_runs(const Comparison& comparison, const Ranking& /*ranking*/, RowWriter& out) {
  const ExtraColumns extra(comparison);
  const bool has_cases = comparison.has_cases();
  for (const ComparedOption& option : comparison.options) {
    for (std::size_t run = 0; run < option.runs.size(); ++run) {
      const Summary& summary = option.runs[run];
      option_cells(out, option).cells(comparison.first_seed + run);
      for (const Metric& metric : summary.metrics) out.cells(metric.value);
      out.cells(option.expectations.empty() ? std::nullopt : std::optional(option.meets_expectations(run)),
                !option.unfinished.contains(run));
      for (const AmountColumn& amount : extra.amounts) out.cells(amount.of(option));
      for (const std::string& name : extra.of_workloads)
        out.cells(summary.of_workloads.contains(name) ? summary[name] : MetricValue());
      if (has_cases && option.cases.empty()) out.cells("", "", "");
      if (!option.cases.empty())
        out.cells(option.cases[run].worst, option.cases[run].cases, option.cases[run].passing);
      out.end_row();
    }
  }
}

void write_means(const Comparison& comparison, const Ranking& /*ranking*/, RowWriter& out) {
  for (const ComparedOption& option : comparison.options) {
    for (const std::string_view metric : metric_names()) {
      if (metric_spec(metric).unit == MetricUnit::verdict) continue;
      const auto sample = option.sample(metric);
      option_cells(out, option)
          .cells(metric, sample.size(), std::ranges::count(sample, std::optional<double>()));
      interval_cells(out, mean_interval(sample));
      interval_cells(out, paired_difference(sample, comparison.options.front().sample(metric))).end_row();
    }
  }
}

void write_places(const Comparison& /*comparison*/, const Ranking& ranking, RowWriter& out) {
  for (const RankedOption& place : ranking.places) {
    option_cells(out, *place.option).cells(place.rank, ranking.metric);
    const RateInterval rate = rate_interval(place.option->collapses(), place.option->runs.size());
    interval_cells(interval_cells(out, place.value), place.gap)
        .row(place.option->collapses(), rate.low, rate.high,
             std::array{"holds", "misses", "collapses"}[static_cast<std::size_t>(place.option->standing())]);
  }
}

void write_event_spans(const Comparison& comparison, const Ranking& /*ranking*/, RowWriter& out) {
  for (const ComparedOption& option : comparison.options) {
    for (const EventSpan& event : option.events)
      option_cells(out, option).row(event.start, event.end, event.name, event.action);
  }
}

void write_curves(const Comparison& comparison, const Ranking& /*ranking*/, RowWriter& out) {
  for (const ComparedOption& option : comparison.options) {
    for (const SeriesRow& row : option.series) {
      option_cells(out, option).cells(row.time);
      for (const std::optional<double>& value : row.values) out.cells(value);
      out.end_row();
    }
  }
}

void write_sentences(const Comparison& comparison, const Ranking& ranking, RowWriter& out) {
  for (const Finding& finding : findings_of(comparison, ranking)) out.row(finding.topic, finding.text);
  out.row("ranked_by", ranking.metric);
  write_labels(comparison.labels, out);
}

std::vector<ResultTable> comparison_tables(const Comparison& comparison, const Ranking& ranking) {
  const auto after_option = [&](const std::vector<std::string>& columns) {
    return joined(joined({"scenario"}, comparison.keys), columns);
  };
  const std::vector<std::string_view> metrics = metric_names();
  const std::vector<std::string> intervals{"mean", "ci_low",      "ci_high",
                                           "diff", "diff_ci_low", "diff_ci_high"};
  return {
      table_of("runs.csv",
               joined(joined(after_option({"seed"}), {metrics.begin(), metrics.end()}),
                      joined({"expectations_met", "events_finished"}, ExtraColumns(comparison).names)),
               write_runs, comparison, ranking),
      table_of("comparison.csv", joined(after_option({"metric", "n", "n_missing"}), intervals), write_means,
               comparison, ranking),
      table_of("ranking.csv",
               joined(joined(after_option({"rank", "metric"}), intervals),
                      {"collapses", "collapse_rate_low", "collapse_rate_high", "standing"}),
               write_places, comparison, ranking),
      table_of("series.csv", joined(after_option({"time_s"}), {kCurveNames.begin(), kCurveNames.end()}),
               write_curves, comparison, ranking),
      table_of("events.csv", after_option({"time_s", "end_s", "name", "action"}), write_event_spans,
               comparison, ranking),
      table_of("findings.csv", {"topic", "text"}, write_sentences, comparison, ranking),
  };
}

constexpr const char* kMarkdownFile = "comparison.md";

}  // namespace

void claim_comparison_files(const ResultFolder& folder) {
  const Comparison none;
  const Ranking unranked;
  for (const ResultTable& table : comparison_tables(none, unranked)) folder.claim(table.file);
  for (const char* file : {kMarkdownFile, kReportFile}) folder.claim(file);
}

PipelineAnswer answer_of(const Comparison& comparison, const Ranking& ranking) {
  PipelineAnswer answer{"compare"};
  answer.take(comparison_tables(comparison, ranking), {}, {"ranking.csv", "runs.csv", "findings.csv"});
  using Result = CheckedExpectation::Result;
  for (const ComparedOption& option : comparison.options) {
    for (const Expectation& expectation : option.expectations) {
      std::size_t met = 0;
      for (std::size_t run = 0; run < option.runs.size(); ++run)
        met += option.meets(expectation, run) ? 1 : 0;
      answer.checks.push_back({comparison.label(option), expectation.metric() + " " + expectation.condition(),
                               option.is_only_estimated()
                                   ? Result::only_estimated
                                   : (met == option.runs.size() ? Result::met : Result::missed),
                               fmt::format("Wanted {}; {} of {} runs finish their events and meet it.",
                                           expectation.in_words(), met, option.runs.size())});
    }
  }
  return answer;
}

void write_comparison_files(const Comparison& comparison, const Ranking& ranking, ResultFolder& folder) {
  const std::vector<ResultTable> tables = comparison_tables(comparison, ranking);
  write_tables(tables, folder);
  folder.write(kMarkdownFile, [&](std::ostream& out) { out << comparison_markdown(comparison, ranking); });
  write_report(comparison_page_data(source_of_tables(tables)), folder);
  folder.publish();
}

}  // namespace stampede
