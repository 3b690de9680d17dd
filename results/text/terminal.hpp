#pragma once

#include <string>

#include "results/summary/run_result.hpp"

namespace stampede {

/// Returns what `stampede run` prints: the verdict, then the events, two charts, the totals and the findings.
std::string describe_run(const RunResult& result);
/// Returns the same for a run of which only some stretches were simulated.
std::string describe_estimate(const RunResult& result);

}  // namespace stampede
