#pragma once

#include <vector>

#include "models/options/model.hpp"

namespace stampede {

struct CurvePoint {
  /// This is the capacity of each node, in the unit of `cache.capacity`.
  double capacity;
  double miss_ratio;
};

/// Returns the steady-state miss ratio of all lookups under the rates at `time`, if the nodes shared the keys
/// evenly. The capacities are 1, 2 and 5 times the powers of ten until everything fits, and the model's own.
/// The curve is empty if there is no cache or there are no lookups.
std::vector<CurvePoint> miss_ratio_curve(const Model& model, Time time);

}  // namespace stampede
