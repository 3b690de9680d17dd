#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "models/run.hpp"
#include "results/judgement/analysis.hpp"

namespace stampede {

class Control;

/// A run of either engine that has played its recorded time, and goes on from there as far as its verdict
/// needs.
class FollowedRun {
 public:
  /// It plays on a little, until the requests of the recorded time have ended or have shown a backlog.
  FollowedRun(Engine engine, const RunSetup& setup);
  FollowedRun(const FollowedRun&) = delete;
  FollowedRun& operator=(const FollowedRun&) = delete;

  /// The run calls this from now on, in place of its setup's `progress`.
  void report_to(Progress progress) { progress_ = std::move(progress); }
  const RunSoFar& recorded() const { return recorded_; }
  /// `control` may be null.
  Ending judge(const Tolerances& tolerances, Control* control);
  /// Returns the recording. This stops the run and frees its memory, unless it is a control that has settled.
  Recording finish();

 private:
  friend class Control;

  /// Returns a shorter series if the run has stopped.
  RunSoFar up_to(Time time);
  void end_recording();

  Engine engine_;
  Progress progress_;
  RunSetup setup_;
  std::unique_ptr<Run> run_;
  RunSoFar recorded_;
  /// This is the run as it was last looked at.
  Recording latest_;
  std::optional<Recording> recording_;
  bool is_control_ = false;
};

/// The judged run of a model without its events. Threads may share it, and it outlives what it was made from.
class Control {
 public:
  Control(const Engine& engine, const RunSetup& with_events, const Tolerances& tolerances);

  const JudgedRun& judged() const { return judged_; }
  const RunSetup& setup() const { return run_.setup_; }
  /// Returns its series up to that time, or as far as it goes if it has a backlog. The answer does not depend
  /// on what was asked before.
  StepSeries up_to(Time time);

 private:
  Model model_;
  KeySample key_sample_;
  ClusterState cluster_state_;
  FollowedRun run_;
  JudgedRun judged_;
  std::mutex mutex_;
  StepSeries steps_;
  Time reached_{};
};

/// The control of several runs that differ only in their events. Each engine has its own.
class SharedControl {
 public:
  /// The first caller makes the control while any others wait. If that throws, the next caller tries again.
  Control& get(bool is_fluid, const std::function<std::unique_ptr<Control>()>& make) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Control>& control = is_fluid ? fluid_ : simulated_;
    if (!control) control = make();
    return *control;
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Control> simulated_;
  std::unique_ptr<Control> fluid_;
};

}  // namespace stampede
