#pragma once

#include <functional>
#include <memory>

#include "base/parallel_for.hpp"
#include "models/recording/recording.hpp"

namespace stampede {

struct RunSetup {
  const Model& model;
  const KeySample& key_sample;
  /// The run starts from this cluster.
  const ClusterState& cluster_state;
  bool records_nodes = true;
  Progress progress;
  /// If this is off, every reply is an event and nothing is prefetched. The results are the same.
  bool takes_shortcuts = true;
  /// A run that migrates the database measures this anyway, because it needs to know which rows move.
  bool measures_key_movement = true;
};

/// Makes one run. Runs share no mutable state, so any number can go on at once.
Recording simulate(const RunSetup& setup);

class Simulation;

/// A run that its caller advances and inspects, for as long as the caller needs. Up to any time, it takes the
/// same course as `simulate` with the same setup.
class SteppedRun {
 public:
  /// What the setup refers to must outlive the run.
  explicit SteppedRun(const RunSetup& setup);
  ~SteppedRun();

  /// The time must be before the model's `duration`.
  void advance_to(Time time);
  /// Returns a recording of the `steps`, `events` and `final_state` so far. Nothing else is filled in.
  Recording so_far();

 private:
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace stampede
