#pragma once

#include <vector>

#include "models/options/model.hpp"
#include "scenario/field.hpp"

namespace stampede {

/// Returns the keys that a scenario switches on, and that the shortcuts or the fluid model do not support.
std::vector<Feature> features_in(const ResolvedValue& scenario);

}  // namespace stampede
