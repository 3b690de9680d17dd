#pragma once

#include <string>
#include <vector>

#include "models/options/model.hpp"

namespace stampede {

/// Returns the features of the model that the formulas leave out, or take in only roughly.
std::vector<std::string> omissions_in(const Model& model);

}  // namespace stampede
