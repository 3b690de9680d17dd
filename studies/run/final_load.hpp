#pragma once

#include <optional>
#include <span>

#include "models/recording/recording.hpp"

// These functions make the variants of a scenario that its verdict needs. In each of them the workloads keep
// their positions, so that their random draws stay the same.

namespace stampede {

/// A trace has no steady state, so the nearest thing to a warm start is a warm-up of half of its `replay`.
Model warmed_by_first_half(Model model, const StepSeries& replay);

/// Returns a model that starts warm under the run's final load and has no events.
/// A trace's final load cannot be held, so it is played again after a warm-up.
Model under_final_load(Model model, const StepSeries& recorded);

/// Returns when the load last changed or an event last ended, or none if an event is under way or
/// still to come.
std::optional<Time> last_change_in(const Model& model, std::span<const EventRecord> events);

}  // namespace stampede
