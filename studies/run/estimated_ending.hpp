#pragma once

#include <optional>

#include "studies/run/experiment.hpp"

namespace stampede {

/// To simulate a run past its end takes up to five times as long as the run itself. That is worth saving for
/// a run of this many requests, and such a run is also close to its fluid limit.
inline constexpr double kRequestsOfLargeRun = 1e7;

/// Judges a run that ends impaired by continuing it with the fluid model. `control` may be null.
///
/// Returns nothing unless that can be trusted. The fluid model must leave out nothing of the scenario, agree
/// with the end of the recording, and foresee no collapse even with slower nodes.
std::optional<Ending> estimate_ending(const Experiment& experiment, const Recording& run,
                                      const Recording* control);

}  // namespace stampede
