#pragma once

#include <cstdint>
#include <memory>

#include "base/parallel_for.hpp"
#include "models/options/stretch.hpp"
#include "models/simulation.hpp"
#include "results/summary/run_result.hpp"
#include "scenario/scenario.hpp"
#include "studies/run/followed_run.hpp"

namespace stampede {

/// The ways to find out what a scenario does.
enum class Method : std::uint8_t {
  simulation,
  /// The fluid model answers alone, which is only good enough for a search. What it cannot model is
  /// estimated.
  fluid,
  /// A run that fits the budget is simulated. Of a larger one, the fluid model's hardest stretches are.
  estimate,
};

struct RunOptions {
  /// The control is run only if the scenario has events.
  bool with_control = true;
  /// At most this many runs go on at once: a run and its control, or the cases of `each`.
  std::size_t jobs = default_jobs();
  /// Without this, the result has no rows for `nodes.csv`, and takes less memory.
  bool records_nodes = true;
  Progress progress;
  /// If this is not null, the control is shared with other experiments that differ only in their events.
  SharedControl* control = nullptr;
  Method method = Method::simulation;
  /// A simulation covers only this part of the scenario.
  Time from{};
  Time until = kNever;
};

/// A scenario whose cluster has been built and whose events have had a dry run, so that a run finds no
/// error in it but those that depend on its traffic.
class Experiment {
 public:
  /// Throws an `InputError` for an unknown node, a layout that a partitioner refuses, and the like.
  explicit Experiment(Scenario scenario);

  const Scenario& scenario() const { return scenario_; }
  const Model& model() const { return scenario_.model; }
  const KeySample& key_sample() const { return *key_sample_; }
  /// Returns the cluster at 0 s, before any event.
  const ClusterState& cluster_state() const { return cluster_state_; }
  /// Returns the cluster just after the events of that time, if every migration took no time.
  ClusterState state_at(Time time) const;

  /// Returns the prices of the nodes that are there at the start. It is empty if no tier has a price.
  std::optional<double> cost() const;

  /// Returns the nodes or zones that `each` ranges over. If there are any, `model` is that of the first.
  const std::vector<std::string>& cases() const { return cases_; }
  /// Returns the experiment for this one case.
  Experiment with_case(std::size_t index) const;

  /// Returns the experiment for a part of this one, which must have no cases.
  Experiment during(Stretch stretch) const;

  /// Makes the run, its control, and whatever further runs their verdicts need. With `each`, it does so
  /// for every case.
  RunResult run(const RunOptions& options = {}) const;
  // These are the two engines that every method is made of. They ignore the options' method and times, and
  // the cases. The fluid model's nodes are `speed` times as fast as the scenario says.
  RunResult simulate(const RunOptions& options) const;
  RunResult flow(const RunOptions& options, double speed = 1) const;

  /// Adds what only the scenario knows: the cost, and the figures that single workloads are expected to meet.
  void complete(Summary& summary, const std::vector<Outcomes>& totals) const;

 private:
  void settle_duration();
  void check_cases() const;
  void check_start(const RunSetup& setup, const JudgedRun& without_events) const;
  RunResult run_once(const RunOptions& options) const;
  RunResult play(Model played, std::optional<double> fluid_speed, const RunOptions& options) const;

  Scenario scenario_;
  std::shared_ptr<const KeySample> key_sample_;
  ClusterState cluster_state_;
  std::vector<std::string> cases_;
};

}  // namespace stampede
