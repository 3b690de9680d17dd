#pragma once

#include "studies/compare/saved_runs.hpp"
#include "studies/run/experiment.hpp"

// A study makes each run with one of these two functions.

namespace stampede {

SavedRun simulated_run(const Experiment& experiment, const RunOptions& options);

/// Throws an `InputError` if the scenario has an expectation on something that is not estimated.
SavedRun estimated_run(const Experiment& experiment, const RunOptions& options);

}  // namespace stampede
