#pragma once

#include <functional>

#include "models/recording/recording.hpp"
#include "models/warm_start/demand.hpp"

namespace stampede {

/// Returns the rates at 0 s, with each closed loop as fast as it would be if every read were a hit.
EarlierRates fastest_rates(const Model& model);

/// Runs a model from the caches that these rates leave.
using TrialRun = std::function<Recording(const Model&, const EarlierRates&)>;

/// Returns the rates at 0 s, with each closed loop at the rate that it settles at.
///
/// A loop's rate depends on its hit ratio, and the hit ratio on the rate. Short trials find the rate whose
/// caches give that rate back, so that queues, pools and timeouts all count as they do in the run.
EarlierRates settled_rates(const Model& model, const TrialRun& run);

}  // namespace stampede
