#pragma once

#include "models/options/model.hpp"

// The control is the scenario without its events and spikes. Its workloads keep their positions, so that
// their random draws stay the same.

namespace stampede {

/// Returns the control. A workload that takes over from another, as when a deploy renames the keys, is no
/// extra traffic. So the control keeps it, with the keys and the settings of the one that it replaces.
Model without_events(Model model);

/// Makes a workload that takes over with other keys start when its rate first rises from 0, so that the
/// takeover counts as an event.
void date_takeovers(Model& model);

}  // namespace stampede
