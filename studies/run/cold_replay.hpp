#pragma once

#include "models/simulation.hpp"
#include "results/judgement/analysis.hpp"

namespace stampede {

/// Throws an `InputError` if a replay owes its verdict to its empty cache, which the traffic did not meet
/// when it was recorded. The replay must have no events.
void check_cold_start(const RunSetup& setup, const Tolerances& tolerances, const JudgedRun& replay);

}  // namespace stampede
