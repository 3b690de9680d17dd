#pragma once

#include <deque>
#include <map>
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

  /// Takes the requests for a node that counts as live.
  void add_offered(NodeId node, Tier tier, std::uint64_t requests) {
    open_.offered[tier][node] += static_cast<double>(requests);
  }

  /// `totals` are all that the run has counted so far.
  Readings end_second(Time now, const Counts& totals, const ClientLoad& clients, bool has_workers);

 private:
  /// These are the integrals of the clients' gauges since the start.
  struct ClientNanos {
    double workers = 0;
    double busy_workers = 0;
    double waiting_for_worker = 0;
    double waiting_for_connection = 0;
  };
  struct Second {
    Counts totals_before;
    ClientNanos clients_before;
    Histogram latencies;
    /// This holds each node's busy seconds.
    PerTier<std::vector<double>> busy;
    PerTier<double> queue_max;
    PerTier<double> wait_nanos;
    PerTier<std::map<NodeId, double>> offered;
    /// This is sampled at its end.
    double worker_queue = 0;
  };

  void read_counts(const Counts& totals, Readings& readings) const;
  void read_tier(Tier tier, Readings& readings) const;
  void read_balance(Tier tier, Readings& readings) const;
  void read_clients(bool has_workers, Readings& readings) const;

  std::deque<Second> ended_;
  Second open_;
};

}  // namespace stampede
