#pragma once

#include <vector>

#include "models/options/model.hpp"
#include "scenario/field.hpp"

namespace stampede {

/// Returns the features that a scenario switches on, from the keys that were read of it.
std::vector<Feature> features_in(const ResolvedValue& scenario);

}  // namespace stampede
