#pragma once

#include "studies/estimate/estimate.hpp"

namespace stampede {

struct EstimatedCases {
  /// With `each`, this is the estimate of the worst case.
  Estimate estimate;
  /// This has every metric of a run's summary, with no value for those that are not estimated.
  Summary summary;
  /// This is empty without `each`.
  CaseResults cases;
};

/// Estimates every case of the experiment, up to `jobs` at once.
EstimatedCases estimate_cases(const Experiment& experiment, std::size_t jobs, const Progress& progress);

/// Returns whether the estimate has a figure for what the expectation is on.
bool can_judge(const Estimate& estimate, const Expectation& expectation);

}  // namespace stampede
