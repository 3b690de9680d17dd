#include "results/report/gaps.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/report/excerpt.hpp"
#include "results/summary/interval.hpp"
#include "results/summary/summary.hpp"

namespace stampede {
namespace {

/// An option's scenario, and then the values of the varied keys.
using OptionValues = std::vector<std::string>;
/// The values of each metric in an option's runs, in the order of their seeds.
using MetricSamples = std::map<std::string_view, std::vector<std::optional<double>>>;

OptionValues option_in(TableRow row, const std::vector<std::size_t>& columns) {
  OptionValues values;
  values.reserve(columns.size());
  for (const std::size_t column : columns) values.push_back(text_of(row[column]));
  return values;
}

OptionValues winner_in(const ResultTable& ranking) {
  const std::vector<std::size_t> columns = option_columns(ranking, "rank");
  OptionValues winner;
  ranking.for_each_row([&](TableRow row) {
    if (winner.empty()) winner = option_in(row, columns);
  });
  return winner;
}

std::map<OptionValues, MetricSamples> samples_in(const ResultTable& runs) {
  const std::vector<std::size_t> columns = option_columns(runs, "seed");
  std::map<std::string_view, std::size_t> metrics;
  // The search begins after the varied keys, since a key may have the name of a metric.
  for (std::size_t column = columns.back() + 1; column < runs.columns.size(); ++column) {
    for (const std::string_view metric : metric_names()) {
      if (metric == runs.columns[column] && metric_spec(metric).unit != MetricUnit::verdict)
        metrics.emplace(metric, column);
    }
  }
  std::map<OptionValues, MetricSamples> samples;
  runs.for_each_row([&](TableRow row) {
    MetricSamples& own = samples[option_in(row, columns)];
    for (const auto& [metric, column] : metrics) {
      const double value = number_of(row[column]);
      own[metric].push_back(std::isnan(value) ? std::nullopt : std::optional(value));
    }
  });
  return samples;
}

void write_gaps(const ResultTable& runs, const ResultTable& ranking, RowWriter& out) {
  const auto samples = samples_in(runs);
  const auto winner = samples.find(winner_in(ranking));
  if (winner == samples.end()) return;
  for (const auto& [option, own] : samples) {
    for (const auto& [metric, sample] : own) {
      const auto& baseline = winner->second.at(metric);
      const auto gap = sample.size() == baseline.size() ? paired_difference(sample, baseline) : std::nullopt;
      if (!gap) continue;
      for (const std::string& value : option) out.cells(value);
      out.row(metric, gap->mean, gap->low(), gap->high());
    }
  }
}

}  // namespace

ResultTable gaps_from_winner(const ResultTable& runs, const ResultTable& ranking) {
  std::vector<std::string> columns;
  for (const std::size_t column : option_columns(runs, "seed")) columns.push_back(runs.columns[column]);
  return {runs.file, joined(columns, {"metric", "diff", "diff_ci_low", "diff_ci_high"}),
          [runs, ranking](RowWriter& out) { write_gaps(runs, ranking, out); }};
}

}  // namespace stampede
