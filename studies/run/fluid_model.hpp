#pragma once

#include <string>
#include <vector>

#include "studies/run/experiment.hpp"

namespace stampede {

/// Returns the experiment's model as a fluid run needs it. Each trace is read through, and replaced by the
/// generated workload that is most like it. Windows are joined until they are few enough for the answer to
/// come at once.
Model fluid_model_of(const Experiment& experiment);

/// Names the features that the scenario uses and the fluid model lacks.
std::vector<std::string> lacks_of_fluid(const Model& model);

}  // namespace stampede
