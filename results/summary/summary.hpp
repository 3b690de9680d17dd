#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "results/judgement/analysis.hpp"

namespace stampede {

/// `std::monostate` stands for a missing value.
using MetricValue = std::variant<std::monostate, double, Verdict>;

template <class Value>
MetricValue or_nothing(const std::optional<Value>& value) {
  return value ? MetricValue(*value) : MetricValue();
}

/// Formats the value as `summary.csv` does.
std::string format_metric(const MetricValue& value);

/// The report knows a unit by its name.
enum class MetricUnit : std::uint8_t { count, share, rate, seconds, milliseconds, verdict };
inline constexpr std::array kUnitNames{"count", "share", "rate", "seconds", "milliseconds", "count"};

/// By default, less of a metric is better, the fluid model has no figure for it, and its value over a run is
/// the worst of its values over the run's parts. It may instead be their sum, or their mean over the
/// requests.
enum MetricTrait : std::uint8_t { kHigherIsBetter = 1, kEstimated = 2, kAddsUp = 4, kIsMean = 8 };

struct MetricSpec {
  std::string_view name;
  MetricUnit unit;
  unsigned traits = 0;

  bool is(MetricTrait trait) const { return (traits & trait) != 0; }
};

/// The name may be that of one workload's figure. An unknown one is an `InputError`.
const MetricSpec& metric_spec(std::string_view name);

struct Metric {
  std::string_view name;
  MetricValue value;
};

/// The rows of `summary.csv`. Every summary has the same metrics in the same order.
struct Summary {
  std::vector<Metric> metrics;
  /// These are the figures of single workloads that the scenario has expectations on, keyed by
  /// `workload_metric`. They are not rows of the file.
  std::map<std::string, MetricValue, std::less<>> of_workloads;

  /// An unknown name is an `InputError` that suggests the nearest metric.
  const MetricValue& operator[](std::string_view name) const;
  MetricValue& operator[](std::string_view name) {
    return const_cast<MetricValue&>(std::as_const(*this)[name]);
  }
  std::optional<double> number(std::string_view name) const;
  /// Returns whether the figures are the fluid model's, and no part of the run was simulated.
  bool is_only_estimated() const { return number("simulated_s") == 0; }
};

Summary summarize(const Model& model, const Recording& run, const Recording* control,
                  const Analysis& analysis);

std::vector<std::string_view> metric_names();
/// Returns the names of the summary's metrics, followed by those of its workloads' figures.
std::vector<std::string> columns_of(const Summary& summary);
/// Names one workload's figure, as in "workload.checkout.failed_ratio".
std::string workload_metric(std::string_view workload, std::string_view metric);
/// Returns text such as "4 recovered, 1 degraded", ordered from the best verdict to the worst.
std::string count_verdicts(const std::vector<Summary>& runs);
/// Returns the node that was offered the most beyond its fair share. There is none if the tier
/// had no requests.
std::optional<NodeId> busiest_node(const Recording& run, Tier tier);

}  // namespace stampede
