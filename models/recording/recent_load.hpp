#pragma once

#include <deque>
#include <vector>

#include "models/options/events.hpp"
#include "models/recording/client_load.hpp"
#include "models/recording/recording.hpp"
#include "sim/histogram.hpp"
#include "sim/station.hpp"

namespace stampede {

/// Keeps the last few seconds of a run, for the gates of its events. As on a dashboard, a request counts when
/// it ends, since that is when an operator learns of it.
class RecentLoad {
 public:
  void add_latency(Duration latency) { open_.latencies.add(latency); }
  void add_load(NodeId node, Tier tier, const Station::Load& load, Duration length);

  /// `totals` are all that the run has counted so far.
  Readings end_second(const Counts& totals, const ClientLoad& clients, bool has_workers);

 private:
  struct Second {
    Counts totals_before;
    Histogram latencies;
    /// This holds each node's busy seconds.
    PerTier<std::vector<double>> busy;
    PerTier<double> queue_max;
    PerTier<double> wait_nanos;
    /// These two are sampled at its end.
    double worker_utilization = 0;
    double worker_queue = 0;
  };

  void read_counts(const Counts& totals, Readings& readings) const;
  void read_tier(Tier tier, Readings& readings) const;
  void read_clients(bool has_workers, Readings& readings) const;

  std::deque<Second> ended_;
  Second open_;
};

}  // namespace stampede
