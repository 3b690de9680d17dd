#pragma once

#include <optional>

#include "studies/run/experiment.hpp"

namespace stampede {

/// Judges a run that ends impaired by continuing it with the fluid model. `control` may be null.
///
/// Returns nothing unless that can be trusted. The fluid model must leave out nothing of the scenario, agree
/// with the end of the recording, and foresee no collapse even with slower nodes.
std::optional<Ending> estimate_ending(const Experiment& experiment, const RunSoFar& run,
                                      const StepSeries* control);

}  // namespace stampede
