#include "results/summary/metric_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/printable.hpp"
#include "base/wording.hpp"

namespace stampede {
namespace {

struct MetricTitle {
  std::string_view metric;
  std::string_view words;
};

/// Any other metric reads well enough with spaces in its name, and without its unit.
constexpr auto kMetricTitles =
    std::to_array<MetricTitle>({{"control_verdict", "verdict without the events"},
                                {"recovery_s", "recovery time"},
                                {"impaired_s", "time impaired"},
                                {"hit_ratio_min", "lowest hit ratio"},
                                {"failed", "count of failed requests"},
                                {"failed_ratio", "failed requests"},
                                {"latency_mean_ms", "mean latency"},
                                {"latency_p50_ms", "median latency"},
                                {"latency_p99_ms", "p99 latency"},
                                {"latency_p999_ms", "p99.9 latency"},
                                {"excess_db_queries", "extra database queries"},
                                {"db_wasted_ratio", "wasted database time"},
                                {"db_peak_per_s", "peak database load"},
                                {"db_queue_max", "longest database queue"},
                                {"db_utilization_max", "peak database utilization"},
                                {"db_saturated_s", "time with the database saturated"},
                                {"cache_queue_max", "longest cache queue"},
                                {"cache_utilization_max", "peak cache utilization"},
                                {"cache_saturated_s", "time with the cache saturated"},
                                {"cache_skew", "skew of the cache's load"},
                                {"cache_key_skew", "skew of the cache's keys"},
                                {"stale_age_max_s", "greatest staleness"},
                                {"worker_utilization_max", "peak worker utilization"},
                                {"worker_queue_max", "longest queue for workers"},
                                {"workers_saturated_s", "time with the workers saturated"},
                                {"simulated_s", "time simulated"}});

std::string with_unit(MetricUnit unit, const std::string& number) {
  constexpr std::array kSuffixes{"", "%", " a second", " s", " ms", ""};
  return number + kSuffixes[static_cast<std::size_t>(unit)];
}

}  // namespace

std::string metric_in_words(std::string_view metric) {
  const std::string_view name = metric_spec(metric).name;
  const auto* const title = std::ranges::find(kMetricTitles, name, &MetricTitle::metric);
  std::string words(title != kMetricTitles.end() ? title->words : name.substr(0, name.rfind("_ms")));
  if (words.starts_with("db_")) words.replace(0, 2, "database");
  std::ranges::replace(words, '_', ' ');
  if (name == metric) return words;
  const std::size_t first = metric.find('.') + 1;
  return fmt::format("{} of {}", words, printable(metric.substr(first, metric.rfind('.') - first)));
}

std::string amount_in_words(MetricUnit unit, const MetricValue& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::holds_alternative<Verdict>(value) ? format_metric(value) : "none";
  return unit == MetricUnit::share ? percent(*number) : with_unit(unit, rounded(*number));
}

std::string exact_amount_in_words(MetricUnit unit, const MetricValue& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return format_metric(value);
  const double shown = unit == MetricUnit::share ? 100 * *number : *number;
  return with_unit(unit, shown == std::floor(shown) ? grouped(shown) : fmt::format("{:.10g}", shown));
}

}  // namespace stampede
