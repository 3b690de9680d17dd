#pragma once

#include <optional>
#include <vector>

#include "results/health.hpp"

// What each event did, and the verdict on the whole run.

namespace stampede {

struct Impact {
  std::optional<double> hit_ratio_before;
  std::optional<double> hit_ratio_min;
  std::optional<double> db_peak_per_s;
  // The rest need a control.
  std::optional<double> db_peak_factor;
  std::optional<double> excess_db_queries;
  std::optional<Duration> recovery;
  std::optional<Verdict> verdict;
};

struct Analysis {
  /// For each window; empty without a control.
  std::vector<bool> impaired;
  /// For each of the run's events.
  std::vector<Impact> impacts;
  Verdict verdict = Verdict::healthy;
  std::optional<Trouble> trouble;
  std::optional<Duration> recovery;
  std::optional<Verdict> control_verdict;
};

/// A run, and if it does not end healthy, why, and whether it is `metastable` or `overloaded`. Telling those
/// apart takes another run.
struct JudgedRun {
  Recording recording;
  std::optional<Trouble> trouble;
  std::optional<Verdict> collapse;
};

Analysis analyse(const Model& model, const JudgedRun& judged, const JudgedRun* control,
                 const Tolerances& tolerances);

std::optional<double> least_hit_ratio(const Recording& run, Windows windows);
/// Queries a second. A last window that is only a sliver is left out, as its rate is mostly noise.
std::optional<double> peak_db_rate(const Recording& run, Windows windows);

}  // namespace stampede
