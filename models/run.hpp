#pragma once

#include <functional>
#include <memory>

#include "base/parallel_for.hpp"
#include "models/recording/recording.hpp"
#include "workloads/key_sample.hpp"

namespace stampede {

/// What a setup refers to must outlive its run.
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

/// One run of the simulator or of the fluid model. Runs share no mutable state, so any number can go on at
/// once.
///
/// It records the model's `duration`. Unless it replays a trace, it can then go on under its final load.
class Run {
 public:
  virtual ~Run() = default;

  /// Plays everything up to this time, unless the run is there already.
  virtual void advance_to(Time time) = 0;
  /// Returns a recording of the `steps`, `events` and `final_state` so far. Nothing else is filled in.
  virtual Recording so_far() = 0;
  /// Returns whether every request of the recorded time has ended.
  virtual bool has_settled() = 0;
  /// Lets nothing more arrive, and ends the requests that are under way.
  virtual void stop() = 0;
  /// Hands over the recording. The run must have settled.
  virtual Recording take_recording() = 0;
};

using Engine = std::function<std::unique_ptr<Run>(const RunSetup&)>;

/// No run goes on for as long as this.
inline constexpr Time kHorizon = 2 * kLongestTime;

/// Returns a model whose load stays for ever as it is at the end of its `duration`.
Model holding_final_load(Model model);

/// Adds a record for each workload that starts within the recording, and puts the events in order.
void add_spikes(const Model& model, Recording& recording);

}  // namespace stampede
