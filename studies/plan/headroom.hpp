#pragma once

#include "studies/plan/trials.hpp"

namespace stampede {

/// The loads that are tried lie between these multiples of the scenario's.
inline constexpr double kLeastLoadTried = 0.25;
inline constexpr double kMostLoadTried = 4;

/// Finds the greatest load that each option passes on the first seed, in steps of about 4%, and then lowers
/// it until it holds on fresh seeds, as the `answer` has. The results are in order of cost. There are none
/// for a trace.
std::vector<Headroom> measure_headroom(std::vector<PlanOption> options, const PlanStep& answer,
                                       const PlanTrials& trials, const Progress& progress);

}  // namespace stampede
