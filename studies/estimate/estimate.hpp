#pragma once

#include <vector>

#include "models/fluid/miss_ratio_curve.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

/// The result of `Method::estimate`. If that is a fluid run, its windows may be wider than the scenario's.
struct Estimate : RunResult {
  /// This is the steady state of the first cluster, under the load of the busiest window.
  std::vector<CurvePoint> miss_ratio_curve;
  /// This holds each node's share of its tier's keys at the end.
  std::vector<double> key_shares;
};

Estimate estimate(const Experiment& experiment, RunOptions options = {});

}  // namespace stampede
