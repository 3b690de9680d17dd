#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/comparison/comparison.hpp"
#include "results/summary/interval.hpp"

namespace stampede {

struct RankedOption {
  /// This points into the comparison.
  const ComparedOption* option = nullptr;
  std::optional<MeanInterval> value;
  /// Ranks count from 1. Equal means of one standing share one, as in 1, 1, 3, and an option with no mean has
  /// none.
  std::optional<std::size_t> rank;
  /// This is the paired difference from the option that is ranked first.
  std::optional<MeanInterval> gap;
  /// Its standing is worse than that option's.
  bool is_set_back = false;

  bool leads() const { return rank == 1U; }
  bool is_within_noise() const { return !is_set_back && gap && gap->margin && !gap->excludes_zero(); }
};

/// The options by their standing, and then from the best mean to the worst, with those that have none last.
struct Ranking {
  std::string metric;
  bool is_higher_better = false;
  std::vector<RankedOption> places;

  /// Returns how many options share the first rank.
  std::size_t leaders() const { return std::ranges::count_if(places, &RankedOption::leads); }
};

/// Throws an `InputError` unless options can be ranked by this metric.
void check_ranking_metric(std::string_view metric);

/// Returns `failed_ratio` if an option fails 0.1% of its requests, since failing makes the other metrics look
/// good. Otherwise it is `excess_db_queries`, if no run collapses and the options differ in it over similar
/// controls. Otherwise it is `latency_p99_ms`, or `db_queries` for estimates.
std::string default_ranking_metric(const Comparison& comparison);

Ranking rank_options(const Comparison& comparison, std::string_view metric);

}  // namespace stampede
