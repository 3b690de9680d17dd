#include "results/comparison/ranking.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <set>

#include "base/error.hpp"

namespace stampede {
namespace {

double mean_or_zero(const ComparedOption& option, std::string_view metric) {
  return mean_interval(option.sample(metric)).value_or(MeanInterval()).mean;
}

/// Returns whether `excess_db_queries` is fit to rank by. Each excess is measured against the option's own
/// control. If the controls differ much, a cache that always misses would win because it has nothing to lose.
bool is_excess_telling(const std::vector<ComparedOption>& options) {
  std::set<double> excesses;
  std::set<double> controls;
  for (const ComparedOption& option : options) {
    const auto excess = mean_interval(option.sample("excess_db_queries"));
    if (!excess) return false;
    excesses.insert(excess->mean);
    controls.insert(mean_or_zero(option, "db_queries") - excess->mean);
  }
  constexpr double kAlike = 1.25;
  return (options.size() == 1 || excesses.size() > 1) && *controls.rbegin() <= kAlike * *controls.begin();
}

/// Means tie if they differ only by the rounding of their sums, which depends on the order of the values.
bool are_tied(const RankedOption& a, const RankedOption& b) {
  return a.value && b.value && a.option->standing() == b.option->standing() &&
         std::abs(a.value->mean - b.value->mean) <= 1e-12 * std::abs(a.value->mean);
}

void number_places(std::vector<RankedOption>& places) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i].value)
      places[i].rank = i > 0 && are_tied(places[i - 1], places[i]) ? places[i - 1].rank : i + 1;
  }
}

}  // namespace

void check_ranking_metric(std::string_view metric) {
  if (const auto names = metric_names(); std::ranges::count(names, metric) == 0)
    throw InputError(unknown_name("metric", metric, names));
  if (metric_spec(metric).unit == MetricUnit::verdict)
    throw InputError(
        fmt::format("{} has no mean; wanted a metric that is a number, such as impaired_s", metric));
}

std::string default_ranking_metric(const Comparison& comparison) {
  const auto& options = comparison.options;
  const auto fails = [](const ComparedOption& option) {
    return mean_or_zero(option, "failed_ratio") >= 0.001;
  };
  if (std::ranges::any_of(options, fails)) return "failed_ratio";
  const bool has_collapse = std::ranges::any_of(options, &ComparedOption::ever_collapses);
  if (!has_collapse && is_excess_telling(options)) return "excess_db_queries";
  return comparison.is_estimated ? "db_queries" : "latency_p99_ms";
}

Ranking rank_options(const Comparison& comparison, std::string_view metric) {
  Ranking ranking{std::string(metric), metric_spec(metric).is(kHigherIsBetter)};
  for (const ComparedOption& option : comparison.options)
    ranking.places.push_back({&option, mean_interval(option.sample(metric))});
  std::ranges::stable_sort(ranking.places, {}, [&](const RankedOption& place) {
    if (!place.value) return std::numeric_limits<double>::infinity();
    return ranking.is_higher_better ? -place.value->mean : place.value->mean;
  });
  std::ranges::stable_sort(ranking.places, {},
                           [](const RankedOption& place) { return place.option->standing(); });
  number_places(ranking.places);
  const auto best = ranking.places.front().option->sample(metric);
  for (RankedOption& place : ranking.places) {
    place.gap = paired_difference(place.option->sample(metric), best);
    place.is_set_back = place.option->standing() > ranking.places.front().option->standing();
  }
  return ranking;
}

}  // namespace stampede
