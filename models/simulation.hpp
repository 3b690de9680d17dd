#pragma once

#include <memory>

#include "models/run.hpp"

namespace stampede {

std::unique_ptr<Run> start_simulation(const RunSetup& setup);

/// Makes a run that stops at the end of its `duration`.
Recording simulate(const RunSetup& setup);

}  // namespace stampede
