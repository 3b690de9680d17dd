#include "studies/run/followed_run.hpp"

#include <utility>

#include "studies/run/control.hpp"
#include "studies/run/final_load.hpp"

namespace stampede {

FollowedRun::FollowedRun(Engine engine, const RunSetup& setup)
    : engine_(std::move(engine)), progress_(setup.progress), setup_(setup) {
  const Model& model = setup.model;
  setup_.progress = [this](double done) { progress_ ? progress_(done) : void(); };
  run_ = engine_(setup_);
  run_->advance_to(model.duration);
  if (model.has_trace()) run_->stop();
  for (Duration more = model.step / 64 + Duration(1); !run_->has_settled() && more < 5 * model.step;
       more *= 2)
    run_->advance_to(model.duration + more);
  recorded_ = up_to(model.duration);
}

RunSoFar FollowedRun::up_to(Time time) {
  if (run_) {
    if (time > setup_.model.duration) run_->advance_to(time);
    latest_ = run_->so_far();
  }
  const std::optional<Time> last_change = last_change_in(setup_.model, latest_.events);
  return {steps_until(latest_.steps, time), last_change <= time ? last_change : std::nullopt};
}

Ending FollowedRun::judge(const Tolerances& tolerances, Control* control) {
  const Model& model = setup_.model;

  const Model warm_model = under_final_load(model, recorded_.steps);
  std::unique_ptr<Run> warm;
  FurtherRuns further{.warm_start = [&](Time time) {
    end_recording();
    if (!warm)
      warm = engine_({warm_model, setup_.key_sample, latest_.final_state, false,
                      [this](double) { setup_.progress(1); }, true, false});
    warm->advance_to(model.has_trace() ? warm_model.duration : time);
    if (model.has_trace()) warm->stop();
    return RunSoFar{warm->so_far().steps};
  }};
  if (!model.has_trace()) {
    further.run = [this](Time time) { return up_to(time); };
    further.control = [control](Time time) { return RunSoFar{control->up_to(time)}; };
  }
  const StepSeries* baseline = control != nullptr ? &control->judged().recording.steps : nullptr;
  return judge_ending({model, tolerances, recorded_.steps, baseline}, recorded_.last_change, further);
}

void FollowedRun::end_recording() {
  if (recording_) return;
  const bool goes_on = is_control_ && !setup_.model.has_trace() && run_->has_settled();
  if (!goes_on) run_->stop();
  recording_ = run_->take_recording();
  if (!goes_on) run_.reset();
}

Recording FollowedRun::finish() {
  end_recording();
  return std::move(recording_.value());
}

Control::Control(const Engine& engine, const RunSetup& with_events, const Tolerances& tolerances)
    : model_(without_events(with_events.model)),
      key_sample_(model_.workloads, model_.seed, model_.duration),
      cluster_state_(with_events.cluster_state),
      run_(engine, {model_, key_sample_, cluster_state_, false, with_events.progress, true, false}) {
  run_.is_control_ = true;
  judged_.ending = run_.judge(tolerances, nullptr);
  judged_.recording = run_.finish();
  steps_ = steps_until(run_.latest_.steps, reached_ = judged_.ending.followed_until);
  // A caller that cancelled it in the middle of a step would spoil it for the others.
  run_.report_to({});
}

/// The series grows by fixed stretches, each of which is kept as it was at its end.
StepSeries Control::up_to(Time time) {
  const std::scoped_lock lock(mutex_);
  while (run_.run_ && reached_ < time) {
    const StepSeries longer = run_.up_to(reached_ = next_check(model_.step, reached_)).steps;
    steps_.insert(steps_.end(), longer.begin() + std::ssize(steps_), longer.end());
  }
  return steps_until(steps_, time);
}

}  // namespace stampede
