#pragma once

#include "models/options/stretch.hpp"
#include "results/summary/run_result.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

// A stretch starts with empty queues, and with the items that the traffic and the events before it have left.
// The fluid model says how many of the earlier requests were served.

/// A wait of this many seconds in a fluid queue is a backlog that a stretch cannot start with.
inline constexpr double kLeastBacklog = 0.01;

/// Returns this time, or the start of the backlog that the fluid run has then.
Time start_without_backlog(const FluidFigures& fluid, Time time);

/// Describes a part of the model. The fluid run must have reached its start.
Stretch stretch_of(const Model& model, const Recording& fluid, Time from, Time until);

/// Simulates the experiment between the options' times. Throws an `InputError` if the state at the start
/// cannot be known.
RunResult simulate_stretch(const Experiment& experiment, const RunOptions& options);

}  // namespace stampede
