#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/fluid/cluster_timeline.hpp"
#include "models/fluid/request_flow.hpp"
#include "models/recording/database_capacity.hpp"
#include "models/recording/recording.hpp"

namespace stampede {

/// A node's load over the windows after the warm-up.
struct NodeLoad {
  std::string name;
  Tier tier = Tier::cache;
  /// These are the node's share of its tier's keys at the end of the run, and of the tier's requests over
  /// the whole run.
  double key_share = 0;
  double request_share = 0;
  /// These are the mean and the peak ratio of offered work to capacity. They may exceed 1.
  double utilization = 0;
  double utilization_max = 0;
};

/// The output of a fluid run.
struct FluidRecording {
  /// This is what a simulation would record, but counts are rounded and latencies have only their mean.
  Recording recording;
  /// These are the same counts without rounding: by window, and by workload after the warm-up.
  std::vector<Expected> windows;
  std::vector<Expected> workloads;
  /// There is one entry for each node, indexed by `NodeId`.
  std::vector<NodeLoad> nodes;
  /// This is the greatest load on a node or on the workers in any step, as a share of what they can do.
  double peak_load = 0;
  /// This holds how many items were cached at the time of each change to the cluster.
  std::map<Time, double> cached_items;
};

/// Sums a fluid run's steps into windows, into the steps of the judgement and into each node's account.
class FluidRecorder {
 public:
  FluidRecorder(const Model& model, const ClusterTimeline& timeline, const PerTier<TierQueues>& tiers,
                bool records_windows);

  /// Adds a step. The tiers must be as the step has left them. `elsewhere` counts the requests in flight
  /// outside their queues.
  void add(Time from, Time to, std::span<const RequestFlow::Output> outputs, double elsewhere);
  /// Call this before the tiers' nodes change.
  void settle_accounts();

  /// Returns the judgement's steps that have ended.
  StepSeries steps() const;
  FluidRecording finish(std::span<const NodeState> nodes);

 private:
  struct Account {
    double requests = 0;
    double seconds = 0;
    double work = 0;
    double window_work = 0;
  };

  void add_to_step(Time from, Time to, std::span<const RequestFlow::Output> outputs, double in_flight);
  void add_to_window(Time from, Time to, std::span<const RequestFlow::Output> outputs);
  void end_window();

  const Model& model_;
  const ClusterTimeline& timeline_;
  const PerTier<TierQueues>& tiers_;
  DatabaseCapacity capacity_;
  bool records_windows_;
  FluidRecording result_;
  Time now_{};
  Duration step_;
  double in_flight_ = 0;
  /// These are the calls that have not been attributed to nodes yet, and the seconds in which they were made.
  PerTier<std::vector<CallFlow>> unsettled_;
  double unsettled_seconds_ = 0;
  std::vector<Account> accounts_;
};

}  // namespace stampede
