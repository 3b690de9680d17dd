#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/fluid/fluid_recorder.hpp"
#include "models/fluid/miss_ratio_curve.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

/// The fluid model's prediction for a scenario.
struct Estimate {
  /// This is the model as the estimate took it, with generated workloads for traces and perhaps
  /// with wider windows.
  Model model;
  /// This holds the metrics of a run's summary that can be estimated, including the verdict.
  Summary summary;
  FluidRecording run;
  /// A scenario with no events has no control.
  std::optional<FluidRecording> control;
  Analysis analysis;
  /// This is the steady state of the first cluster, under the load of the busiest window.
  std::vector<CurvePoint> miss_ratio_curve;
  /// These notes say what the estimate leaves out, and when it should not be trusted.
  std::vector<std::string> notes;
};

Estimate estimate(const Experiment& experiment);

}  // namespace stampede
