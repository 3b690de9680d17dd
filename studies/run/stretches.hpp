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

bool empties_local_caches(const Model& model, const EventRecord& record);

/// The fluid model does not see the herds that new clients send, nor the backlog that a row of them builds.
/// Returns the first such batch within so many requests before this time, or else the time itself.
Time first_cold_clients(const Model& model, const Recording& fluid, Time time, double requests);

/// Describes a part of the model. The fluid run must have reached its start.
Stretch stretch_of(const Model& model, const Recording& fluid, Time from, Time until);

/// Simulates the experiment between the options' times. Throws an `InputError` if the state at the start
/// cannot be known.
RunResult simulate_stretch(const Experiment& experiment, const RunOptions& options);

}  // namespace stampede
