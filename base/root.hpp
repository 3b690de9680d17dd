#pragma once

#include <functional>

namespace stampede {

/// Finds where a rising function passes 0, to within `tolerance`. If it does not do so between `low` and
/// `high`, this returns the nearer end.
double root_of(const std::function<double(double)>& rising, double low, double high, double tolerance = 1e-6);

}  // namespace stampede
