#include "studies/run/estimated_ending.hpp"

#include <algorithm>
#include <cmath>

#include "models/fluid/fluid_run.hpp"
#include "models/fluid/omissions.hpp"
#include "studies/run/fluid_model.hpp"

namespace stampede {
namespace {

/// Returns whether the shares of hits and of failures in the last five steps are within two points.
bool end_alike(const StepSeries& simulated, const StepSeries& fluid) {
  if (simulated.size() != fluid.size()) return false;
  const StepRange end{fluid.size() - std::min<std::size_t>(fluid.size(), 5), fluid.size()};
  const StepCounts a = counts_in(simulated, end, {});
  const StepCounts b = counts_in(fluid, end, {});
  const auto is_close = [&](double StepCounts::*part, double StepCounts::*whole) {
    return std::abs(ratio(a.*part, a.*whole).value_or(0) - ratio(b.*part, b.*whole).value_or(0)) <= 0.02;
  };
  return is_close(&StepCounts::hits, &StepCounts::reads) &&
         is_close(&StepCounts::failed, &StepCounts::requests);
}

}  // namespace

std::optional<Ending> estimate_ending(const Experiment& experiment, const RunSoFar& run,
                                      const StepSeries* control) {
  if (!omissions_in(experiment.model()).empty()) return std::nullopt;
  const Model model = fluid_model_of(experiment);
  const Tolerances& tolerances = experiment.scenario().tolerances;
  if (outlook_of({model, tolerances, run.steps, control}, run.last_change).is_clear) return std::nullopt;
  const RunSetup setup{.model = model,
                       .key_sample = experiment.key_sample(),
                       .cluster_state = experiment.cluster_state(),
                       .measures_key_movement = false};
  FollowedRun fluid(fluid_engine(), setup);
  if (!end_alike(run.steps, fluid.recorded().steps)) return std::nullopt;
  const auto baseline =
      control != nullptr ? std::make_unique<Control>(fluid_engine(), setup, tolerances) : nullptr;
  Ending ending = fluid.judge(tolerances, baseline.get(), &run);
  // A better verdict would contradict the recording, which ends impaired.
  if (ending.verdict != Verdict::recovering && ending.verdict != Verdict::degraded) return std::nullopt;
  if (is_collapse(
          FollowedRun(fluid_engine(1 - kTippingMargin), setup).judge(tolerances, nullptr, &run).verdict))
    return std::nullopt;
  ending.basis = Basis::estimate;
  return ending;
}

}  // namespace stampede
