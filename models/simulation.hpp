#pragma once

#include <functional>

#include "models/recording.hpp"

namespace stampede {

/// Told now and then what share of a run is done. It may throw, to stop the run.
using Progress = std::function<void(double)>;

struct RunSetup {
  const Model& model;
  const Census& census;
  /// The cluster that the run starts from.
  const Standing& standing;
  bool records_nodes = true;
  Progress progress;
  /// Off, every reply is an event and nothing is fetched ahead. The results are the same.
  bool takes_shortcuts = true;
};

/// One run. It shares nothing that changes, so any number can go on at once.
Recording simulate(const RunSetup& setup);

/// Plays the events up to and including the time `until`, with no traffic, and so with nothing to migrate
/// in the cache. Throws the `InputError` that a run would. The recording has only the events and the final
/// standing; if it `surveys`, also the keys that they move.
Recording rehearse(const Model& model, const Census& census, const Standing& standing, Time until,
                   bool surveys = false);

/// One rehearsal that stops at each of these rising times, and shows how the cluster then stands.
void rehearse_through(const Model& model, const Census& census, const Standing& standing,
                      const std::vector<Time>& times,
                      const std::function<void(Time, const Standing&)>& visit);

}  // namespace stampede
