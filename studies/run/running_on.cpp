#include "studies/run/running_on.hpp"

#include <memory>
#include <optional>
#include <utility>

#include "studies/run/control.hpp"
#include "studies/run/final_load.hpp"

namespace stampede {
namespace {

/// An unrecorded run, which starts when it is first needed.
class FurtherRun {
 public:
  /// `start` is read when the run starts. The progress callback is only ever told that the recorded
  /// run is done.
  FurtherRun(Model model, const ClusterState& start, const RunSetup& recorded, RunStarter starter)
      : model_(std::move(model)),
        starter_(std::move(starter)),
        setup_{.model = model_,
               .key_sample = recorded.key_sample,
               .cluster_state = start,
               .records_nodes = false,
               .progress = [progress = recorded.progress](double) { progress ? progress(1) : void(); },
               .measures_key_movement = false} {}

  Recording up_to(Time time) {
    if (!run_) run_ = starter_(setup_);
    return run_(time);
  }
  Recording whole() const { return simulate(setup_); }
  /// Frees the run's memory.
  void stop() { run_ = nullptr; }

 private:
  Model model_;
  RunStarter starter_;
  RunSetup setup_;
  RunUpTo run_;
};

}  // namespace

RunUpTo start_simulation(const RunSetup& setup) {
  return [run = std::make_shared<SteppedRun>(setup)](Time time) {
    run->advance_to(time);
    return run->so_far();
  };
}

Ending judge_run(const RunSetup& setup, const Tolerances& tolerances, const Recording& run,
                 const Recording* control, const RunStarter& start) {
  const Model& model = setup.model;
  const Subject recorded{model, tolerances, run.steps, control != nullptr ? &control->steps : nullptr};
  const std::optional<Time> last_change = last_change_in(model, run.events);
  const Time limit = run_on_limit(run.steps);
  ClusterState final_state = run.final_state;
  FurtherRun warm(under_final_load(model, run.steps), final_state, setup, start);
  if (model.has_trace()) {
    const auto replay = [&](Time) { return RunSoFar{warm.whole().steps}; };
    return judge_ending(recorded, last_change, {.warm_start = replay});
  }

  FurtherRun longer(running_on(model, limit), setup.cluster_state, setup, start);
  FurtherRun longer_control(running_on(without_events(model), limit), setup.cluster_state, setup, start);
  const auto run_on = [&](Time time) {
    Recording so_far = longer.up_to(time);
    final_state = std::move(so_far.final_state);
    return RunSoFar{std::move(so_far.steps), last_change_in(model, so_far.events)};
  };
  const auto control_on = [&](Time time) { return RunSoFar{longer_control.up_to(time).steps}; };
  const auto start_warm = [&](Time time) {
    longer.stop();
    longer_control.stop();
    return RunSoFar{warm.up_to(time).steps};
  };
  return judge_ending(recorded, last_change, {run_on, control_on, start_warm});
}

}  // namespace stampede
