#pragma once

#include "results/summary/run_result.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

/// An estimate simulates about this many lookups and writes, which takes a few seconds.
inline constexpr double kEstimateBudget = 5e6;

/// Returns a bound on the lookups and writes of the generated workloads, without retries.
double most_lookups(const Model& model);

/// Simulates the experiment if it fits the budget. Otherwise it makes a fluid run, simulates its hardest
/// stretches, and returns the worse of the two answers.
///
/// Throws an `InputError` if the run does not fit and the fluid model lacks one of its features.
RunResult tested_estimate(const Experiment& experiment, const RunOptions& options,
                          double budget = kEstimateBudget);

}  // namespace stampede
