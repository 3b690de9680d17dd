#pragma once

#include <string>
#include <vector>

#include "models/fluid/miss_ratio_curve.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

/// The fluid model's result. Its model has generated workloads for traces, and perhaps wider windows.
struct Estimate : RunResult {
  /// This is the steady state of the first cluster, under the load of the busiest window.
  std::vector<CurvePoint> miss_ratio_curve;
  /// These notes say what the estimate leaves out, and when it should not be trusted.
  std::vector<std::string> notes;
};

Estimate estimate(const Experiment& experiment, RunOptions options = {});

}  // namespace stampede
