#pragma once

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

/// One step of a fluid run, which is short where much changes.
struct Moment {
  Time start;
  Time end;
  /// This is the greatest load on a node or on the workers, as a share of what they can do.
  double load = 0;
  /// This is the longest wait in any queue, in seconds.
  double wait = 0;
  /// The cache holds this share of all keys.
  double cached_share = 0;
  PerTier<double> utilization;
  /// These are the rates of each workload, and of all.
  std::vector<Expected> workloads;
  Expected total;

  double failed_ratio() const {
    return ratio(total.counts.failed - total.counts.throttled, total.counts.requests).value_or(0);
  }
};

/// What only a fluid run records.
struct FluidFigures {
  /// These are the counts without rounding: by window, by workload after the warm-up, and in all after it.
  std::vector<Expected> windows;
  std::vector<Expected> workloads;
  Expected total;
  /// There is one entry for each node, indexed by `NodeId`.
  std::vector<NodeLoad> nodes;
  std::vector<Moment> moments;

  /// Returns the moments that overlap this time.
  std::span<const Moment> between(Time from, Time until) const;
};

/// Returns what a recording of only this time of a fluid run would count, in windows of this length.
Recording excerpt_of(const FluidFigures& run, Time from, Time until, Duration window);

/// Sums a fluid run's steps into windows, into the steps of the judgement and into each node's account.
class FluidRecorder {
 public:
  FluidRecorder(const Model& model, const ClusterTimeline& timeline, const PerTier<TierQueues>& tiers);

  /// Adds a step. The tiers must be as the step has left them. `elsewhere` counts the requests in flight
  /// outside their queues.
  void add(Time from, Time to, std::span<const RequestFlow::Output> outputs, double elsewhere);
  /// Keeps that step itself, with the rest of its figures filled in.
  void add_moment(Moment moment, std::span<const RequestFlow::Output> outputs);
  /// Call this before the tiers' nodes change.
  void settle_accounts();

  /// Returns the judgement's steps that have ended.
  StepSeries steps() const;
  /// Call this at the end of the model's `duration`. From then on, only the steps go on.
  Recording finish(std::span<const NodeState> nodes);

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
  Recording recording_;
  FluidFigures result_;
  StepSeries steps_;
  Time now_{};
  Duration step_;
  double in_flight_ = 0;
  /// These are the calls that have not been attributed to nodes yet, and the seconds in which they were made.
  PerTier<std::vector<CallFlow>> unsettled_;
  double unsettled_seconds_ = 0;
  std::vector<Account> accounts_;
};

}  // namespace stampede
