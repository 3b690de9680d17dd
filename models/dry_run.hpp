#pragma once

#include <functional>

#include "models/control/event_scheduler.hpp"

namespace stampede {

/// Plays the model's events on a cluster with no traffic. Playing an event throws an `InputError` if it
/// cannot be carried out.
class DryRun {
 public:
  /// With `measures_movement`, the events' records say how many keys they move. The cache's migrations take
  /// no time, unless `cached_share` says how much there is to move.
  DryRun(const Model& model, const KeySample& key_sample, const ClusterState& start, bool measures_movement,
         Time horizon, const std::function<double(Time)>& cached_share = {});

  /// Returns the time of the next change, or `kNever` if there is none.
  Time next_change() const { return std::min(backend_.scheduler.next_action(), kNever); }
  /// Plays everything up to and including that time.
  void advance_to(Time time) { backend_.scheduler.run_until(time); }

  Cluster& cluster() { return backend_.cluster; }
  /// Returns the model with the settings that are in force.
  const Model& model() const { return backend_.model; }
  const Throttles& throttles() const { return events_.throttles(); }
  const EventScheduler& events() const { return events_; }
  EventScheduler& events() { return events_; }
  /// The throttles are described as they are at this time.
  ClusterState state(Time time) { return events_.state_at(time); }
  /// Adds the events that have begun, and who owned the keys after each.
  void report(Recording& recording);

 private:
  Backend backend_;
  EventScheduler events_;
};

/// Plays the events up to `until`. The recording has only the events and the final state.
Recording dry_run(const Model& model, const KeySample& key_sample, const ClusterState& start, Time until);

}  // namespace stampede
