#pragma once

#include "studies/plan/trials.hpp"

namespace stampede {

/// The loads that are tried lie between these multiples of the scenario's.
inline constexpr double kLeastLoadTried = 0.25;
inline constexpr double kMostLoadTried = 4;

/// Finds the greatest load that each option passes on the first seed, to within about 4%. The results are in
/// order of cost. There are none if the scenario replays a trace, as `load` does not scale that.
std::vector<Headroom> measure_headroom(std::vector<PlanOption> options, const PlanTrials& trials,
                                       const Progress& progress);

}  // namespace stampede
