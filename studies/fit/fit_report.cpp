#include "studies/fit/fit_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "base/wording.hpp"
#include "results/files/csv.hpp"
#include "results/text/text_table.hpp"

namespace stampede {
namespace {

/// A gap this many times that of noise means that the scenario lacks something.
constexpr double kPoorFit = 3;
/// If a latency hardly varies, even a tiny gap exceeds its noise. So the gap must also be at
/// least this large.
constexpr double kLeastLatencyGapMs = 1;
constexpr std::size_t kMostOverlays = 2;

std::string label_of(Measure measure, double value) {
  return measure == Measure::share ? percent(value) : rounded(value);
}

std::string values_table(const Fit& fit) {
  std::vector<std::vector<std::string>> rows{{"key", "fitted", "95% interval", "start"}};
  for (const auto& [key, value, uncertainty, confused_with] : fit.keys) {
    rows.push_back(
        {printable(key.path()), key.text_of(value),
         uncertainty ? fmt::format("{} to {}", key.text_of(uncertainty->low), key.text_of(uncertainty->high))
                     : "not determined",
         key.text_of(key.value_at(key.start()))});
  }
  return text_table(rows);
}

double mean_gap(const FittedSeries& series) {
  double sum = 0;
  for (std::size_t i = 0; i < series.times.size(); ++i)
    sum += std::abs(series.fitted[i] - series.observed[i]);
  return sum / static_cast<double>(series.times.size());
}

std::string series_table(const Fit& fit) {
  std::vector<std::vector<std::string>> rows{{"series", "points", "mean gap", "gap over noise"}};
  for (const FittedSeries& series : fit.series) {
    rows.push_back({std::string(series.kind->name), grouped(static_cast<double>(series.times.size())),
                    label_of(series.kind->measure, mean_gap(series)), fmt::format("{:.1f}", series.misfit)});
  }
  return text_table(rows);
}

std::string on_twins(const FittedKey& fitted) {
  const std::string pair =
      fmt::format("{} and {}", printable(fitted.key.path()), printable(fitted.confused_with));
  return fmt::format(
      "The data {} tell {} apart: a change in one makes up for a change in the other{}. Fix one of them, or "
      "add a series that only one affects.",
      fitted.uncertainty ? "can hardly" : "cannot", pair,
      fitted.uncertainty ? ", which widens the interval" : "");
}

std::vector<std::string> cautions_on_keys(const Fit& fit) {
  std::vector<std::string> cautions;
  std::set<std::pair<std::string, std::string>> pairs;
  std::vector<std::string> undetermined;
  for (const FittedKey& fitted : fit.keys) {
    const auto& [key, value, uncertainty, other] = fitted;
    if (!uncertainty) undetermined.push_back(printable(key.path()));
    if (other.empty() && !uncertainty) {
      cautions.push_back(
          fmt::format("{} has no effect beyond noise near {}, so the data do not determine it.",
                      printable(key.path()), key.text_of(value)));
    }
    if (!other.empty() && pairs.insert(std::minmax(key.path(), other)).second)
      cautions.push_back(on_twins(fitted));
  }
  if (!undetermined.empty() && undetermined.size() < fit.keys.size()) {
    cautions.push_back(fmt::format("The intervals hold only if the search stopped near the truth for {}.",
                                   fmt::join(undetermined, " and ")));
  }
  return cautions;
}

bool is_unexplained(const FittedSeries& series) {
  return series.misfit > kPoorFit &&
         (series.kind->measure != Measure::milliseconds || mean_gap(series) > kLeastLatencyGapMs);
}

std::vector<std::string> cautions_on(const Fit& fit) {
  std::vector<std::string> cautions = cautions_on_keys(fit);
  std::vector<std::string_view> poor;
  for (const FittedSeries& series : fit.series) {
    if (is_unexplained(series)) poor.push_back(series.kind->name);
  }
  if (!poor.empty()) {
    cautions.push_back(
        fmt::format("The scenario does not explain {}: the gap is well beyond noise. Check the times of "
                    "its events and --range, or free another key.",
                    fmt::join(poor, ", ")));
  }
  return cautions;
}

/// Draws both curves on one grid, each averaged over the rows that share a column.
std::string overlay_of(const FittedSeries& series) {
  constexpr std::size_t kRows = 8;
  constexpr std::array<std::string_view, 4> kMarks{" ", "o", "+", "●"};
  const std::size_t columns = std::min<std::size_t>(60, series.times.size());
  std::array<Numbers, 2> curves{Numbers(columns), Numbers(columns)};
  Numbers counts(columns);
  for (std::size_t i = 0; i < series.times.size(); ++i) {
    const std::size_t column = i * columns / series.times.size();
    curves[0][column] += (series.observed[i] - curves[0][column]) / ++counts[column];
    curves[1][column] += (series.fitted[i] - curves[1][column]) / counts[column];
  }
  const double low = std::min(std::ranges::min(curves[0]), std::ranges::min(curves[1]));
  const double high = std::max(std::ranges::max(curves[0]), std::ranges::max(curves[1]));
  const auto row_of = [&](double value) {
    return high > low ? std::lround((value - low) / (high - low) * (kRows - 1)) : 0;
  };

  std::string text = fmt::format("{:>10}  {}: o observed, + fitted, ● both\n", "", series.kind->name);
  for (long row = kRows - 1; row >= 0; --row) {
    const bool is_labelled = row == 0 || row == kRows - 1;
    std::string line =
        fmt::format("{:>10} {}", is_labelled ? label_of(series.kind->measure, row == 0 ? low : high) : "",
                    is_labelled ? "┤" : "│");
    for (std::size_t column = 0; column < columns; ++column)
      line += kMarks[(row_of(curves[0][column]) == row ? 1 : 0) + (row_of(curves[1][column]) == row ? 2 : 0)];
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text +
         fmt::format("{:>10}  {} to {}\n", "", seconds(series.times.front()), seconds(series.times.back()));
}

std::string_view unit_of(FreeKey::Type type) {
  if (type == FreeKey::Type::time) return "s";
  return type == FreeKey::Type::size ? "B" : "";
}

void write_fitted_keys(const Fit& fit, std::ostream& out) {
  CsvWriter csv(out);
  csv.row("key", "value", "number", "unit", "standard_error", "ci_low", "ci_high", "start", "confused_with");
  for (const auto& [key, value, uncertainty, confused_with] : fit.keys) {
    csv.cells(key.path(), key.text_of(value), value, unit_of(key.type()));
    uncertainty ? csv.cells(uncertainty->standard_error, uncertainty->low, uncertainty->high)
                : csv.cells("", "", "");
    csv.row(key.value_at(key.start()), confused_with);
  }
}

void write_overlay(const Fit& fit, std::ostream& out) {
  CsvWriter csv(out);
  csv.row("time_s", "series", "observed", "fitted");
  for (const FittedSeries& series : fit.series) {
    for (std::size_t i = 0; i < series.times.size(); ++i)
      csv.row(series.times[i], series.kind->name, series.observed[i], series.fitted[i]);
  }
}

constexpr std::array kFitFiles{"fit.csv", "overlay.csv", "scenario.toml"};

}  // namespace

std::string describe_fit(const Fit& fit) {
  std::string text = values_table(fit);
  for (const std::string& caution : cautions_on(fit)) text += '\n' + wrapped(caution);
  text += '\n' + series_table(fit);
  for (std::size_t i = 0; i < std::min(kMostOverlays, fit.series.size()); ++i)
    text += '\n' + overlay_of(fit.series[i]);
  return text;
}

void claim_fit_files(const ResultFolder& folder) {
  for (const char* file : kFitFiles) folder.claim(file);
}

void write_fit_files(const Fit& fit, ResultFolder& folder) {
  folder.write(kFitFiles[0], std::bind_front(write_fitted_keys, std::cref(fit)));
  folder.write(kFitFiles[1], std::bind_front(write_overlay, std::cref(fit)));
  folder.write(kFitFiles[2], [&](std::ostream& out) { out << fit.scenario; });
  folder.publish();
}

}  // namespace stampede
