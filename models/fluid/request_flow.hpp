#pragma once

#include <span>
#include <vector>

#include "models/fluid/attempt_flow.hpp"
#include "models/fluid/retry_flow.hpp"
#include "models/recording/step_series.hpp"

namespace stampede {

/// The expected counts for some requests.
struct Expected {
  StepCounts counts;
  double queries = 0;
  double retries = 0;
  /// Unlike `counts.reads`, this includes the reads that asked no cache.
  double all_reads = 0;

  Expected& operator+=(const Expected& other);
  Expected operator*(double factor) const;
};

/// The requests on their way from the users, through the clients' workers and retries, to the two tiers.
class RequestFlow {
 public:
  /// The conditions for one workload during a step.
  struct Input {
    /// This is the workload's requests per second. A closed loop finds its own rate, unless this is 0.
    double rate = 0;
    /// This is the share that the throttles let in.
    double admitted = 1;
    Misses misses;
    /// This share of the requests waits for a hung cache node until the cache timeout, and then goes on.
    double delayed = 0;
    const LocalHits* local = nullptr;
  };
  struct Output {
    /// These are per second.
    Expected expected;
    double lookups = 0;
    double write_queries = 0;
    AttemptFlow::Effect fills;
    AttemptFlow::Effect writes;
    /// These are the share of the reads' queries that fail, and the mean time from a failed attempt
    /// to its retry.
    double failed_queries = 0;
    double retry_gap = 0;
  };

  RequestFlow(const Model& model, PerTier<TierQueues>& tiers);

  /// Plays a step with one input for each workload, and commits it in the tiers. The model may differ from
  /// step to step in what a `set` event can change.
  std::vector<Output> advance(const Model& model, std::span<const Input> inputs, FluidStep time);

  /// These return the requests that wait for a worker, how long the last of them will wait, and the busy
  /// share of the workers.
  double waiting() const;
  double wait() const { return pool_.last_wait; }
  double worker_utilization() const { return pool_.utilization; }

 private:
  /// One workload's reads, or its writes. Rates are per second.
  struct Route {
    WorkloadId workload;
    bool is_read;
    /// These are the route's share of the workload's requests, and the keys that each request asks for.
    double share;
    double parts;
    AttemptFlow attempts;
    RetryFlow client_retries;
    RetryFlow user_retries{};
    /// These are the causes of the failures that users retry, and of those that clients retry. Each
    /// sums to 1.
    ByPriorFailure user_causes = kNoPriorFailure;
    ByPriorFailure client_causes = kNoPriorFailure;
    /// This many requests wait for a worker.
    double waiting = 0;
    double fills = 0;

    // The fields from here on describe the step that is being tried.
    double arriving = 0;
    double offered = 0;
    double started = 0;
    /// These are the prior failures of the attempts that workers start.
    ByPriorFailure starting{};
    AttemptOutcome fresh{};
    AttemptOutcome first{};
    AttemptOutcome later{};
    /// This is the mean time for which a request holds its worker.
    double holding = 0;
  };
  struct WorkerPool {
    double first_wait = 0;
    double last_wait = 0;
    double rejected = 0;
    double utilization = 0;

    double wait() const { return (first_wait + last_wait) / 2; }
  };
  struct Step {
    const Model& model;
    const ApplicationSettings& application;
    std::span<const Input> inputs;
    FluidStep time;

    AttemptFlow::Conditions conditions(WorkloadId workload) const;
  };

  /// Tries the step with this share of all that could start. Returns the number of workers that it needs.
  double try_step(const Step& step, double starting_share);
  void find_outcomes(const Step& step, Route& route) const;
  void pace_closed_loop(const Step& step, WorkloadId workload);
  void share_out_workers(const Step& step);
  AttemptOutcome mixed(const Step& step, const Route& route, const ByPriorFailure& priors,
                       double timeout) const;
  double share_in_time_for_users(const Step& step, const Route& route) const;
  double share_too_late_for_hits(const Step& step) const;
  RetryFlow::Failures user_failures(const Step& step, Route& route, double client_fails) const;
  void conclude(const Step& step, Route& route, Output& output);

  PerTier<TierQueues>& tiers_;
  std::vector<Route> routes_;
  /// This holds each workload's requests per second, before the throttles.
  std::vector<double> rates_;
  PerTier<std::vector<CallFlow>> calls_;
  WorkerPool pool_;
};

}  // namespace stampede
