#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/estimate/loads.hpp"
#include "results/summary.hpp"

namespace stampede {

struct CurvePoint {
  /// Of each node, in the unit of `cache.capacity`.
  double capacity;
  double miss_ratio;
};

/// What formulas say of a scenario.
struct Estimate {
  /// The model as the formulas took it: with generated workloads for traces, and perhaps wider windows.
  Model model;
  /// Those metrics of a run's summary that can be estimated.
  Summary summary;
  Forecast run;
  /// Empty without events.
  Forecast control;
  /// Its recording has the events.
  Loads loads;
  /// For each of those.
  std::vector<Impact> impacts;
  /// The steady state of the first cluster, under the load of the busiest window.
  std::vector<CurvePoint> miss_ratio_curve;
  std::vector<std::string> notes;
};

Estimate estimate(const Experiment& experiment);

}  // namespace stampede
