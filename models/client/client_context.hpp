#pragma once

#include "models/cluster/client_fleet.hpp"
#include "models/cluster/draws.hpp"
#include "models/cluster/layer.hpp"
#include "models/recording/recorder.hpp"
#include "sim/scheduler.hpp"

namespace stampede {

/// Holds what nearly every layer needs: the clock, the records, random draws and the counters. It holds
/// nothing of the cluster.
struct ClientContext {
  Scheduler& scheduler;
  Requests& requests;
  Calls& calls;
  Recorder& recorder;
  Draws draws;
  Time queues_from{};
  const ClientFleet& clients;

  Time now() const { return scheduler.now(); }
  /// Returns false during a warm-up in which nothing waits for a worker or a connection.
  bool has_queues() const { return now() >= queues_from; }
  /// Returns the counters of the window and workload in which the request arrived.
  Counts& counts(const Request& request) const { return recorder.counts(request.arrived, request.workload); }
};

}  // namespace stampede
