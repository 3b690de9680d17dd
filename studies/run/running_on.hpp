#pragma once

#include "models/simulation.hpp"
#include "results/judgement/ending.hpp"

namespace stampede {

/// Takes a run up to a time, and returns what `SteppedRun::so_far` would.
using RunUpTo = std::function<Recording(Time)>;
/// Starts a run of some model of the cluster. The setup outlives the run.
using RunStarter = std::function<RunUpTo(const RunSetup&)>;

RunUpTo start_simulation(const RunSetup& setup);

/// Judges a recorded run, and makes whatever further runs its verdict needs. `control` may be null.
///
/// When a recorded run ends, what it has in flight drains with nothing arriving behind it. So running on
/// cannot take up where the recording stopped. It plays the same seed again from 0 s, which also keeps it
/// from changing any recorded figure.
Ending judge_run(const RunSetup& setup, const Tolerances& tolerances, const Recording& run,
                 const Recording* control, const RunStarter& start = start_simulation);

}  // namespace stampede
