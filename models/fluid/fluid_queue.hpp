#pragma once

#include "models/cluster/cluster_state.hpp"
#include "models/fluid/key_cycle.hpp"

namespace stampede {

/// The outcomes of some calls to a node, as shares of them.
struct CallOutcome {
  /// This share gets its answer in time.
  double answered = 0;
  /// This share gets an error from a node that is down or failing.
  double refused = 0;
  /// This share meets a full queue or a statement timeout.
  double rejected = 0;
  /// This is the mean time until the caller stops waiting, without the network.
  double seconds = 0;
  // Like `answered`, these are sums over the answered calls. They sum the calls' time, and the wait at the
  // step's start and end.
  double answered_seconds = 0;
  double first_wait = 0;
  double last_wait = 0;

  double late() const { return std::max(0.0, 1 - answered - refused - rejected); }
  void add(const CallOutcome& other, double weight);
};

/// The settings by which the nodes of one tier serve their queues.
struct ServerSettings {
  StationOptions station;
  /// This is null unless running queries slow each other.
  const DatabaseOptions* contention = nullptr;
  /// A call that has waited this long leaves the queue.
  double leaves_after = kEternity;
  /// A call that has been served for this long is killed.
  double killed_after = kEternity;
  /// The nodes run this many times as fast as the scenario says.
  double speed = 1;
  /// A migration's copy takes this long at each of its two nodes.
  double copy_seconds = 0;
};

/// The state of a node, as far as its queue depends on it.
struct NodeCondition {
  Health health = Health::up;
  double slowdown = 1;
  /// This is the share of its calls that get an error at once.
  double errors = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the 0 that a comparison is tested against.
  auto operator<=>(const NodeCondition&) const = default;
};

/// One step of one node's queue, in which work flows in and out at constant rates. Work is counted in seconds
/// of one server at its usual speed.
class FluidQueue {
 public:
  FluidQueue() = default;
  /// `backlog` is the work that waits at the start. Calls and their work are offered at the two rates.
  FluidQueue(const ServerSettings& settings, const NodeCondition& node, double backlog, double calls,
             double work, double seconds);

  /// Returns the outcome of calls with this service time, whose callers wait for `patience` seconds.
  CallOutcome outcome(const Delay& service, double patience) const;

  double backlog() const { return backlog_; }
  /// These return the calls that wait at the step's end, and how long the last of them will wait.
  double waiting() const { return waiting_; }
  double wait() const { return last_wait_; }
  /// These return the busy share of the servers, and the ratio of the offered work to their capacity.
  double utilization() const { return utilization_; }
  double load() const { return load_; }

 private:
  double share_in_time(const Delay& service, double patience) const;

  NodeCondition node_;
  double killed_after_ = kEternity;
  double backlog_ = 0;
  double waiting_ = 0;
  double utilization_ = 0;
  double load_ = 0;
  /// A service takes this many times as long as usual.
  double stretch_ = 1;
  /// The wait moves from the first value to the last during this share of the step, and then stays.
  double first_wait_ = 0;
  double last_wait_ = 0;
  double moving_share_ = 1;
  /// A full queue rejects the first share of the calls, and the second share leaves the queue unserved.
  double rejected_ = 0;
  double withdrawn_ = 0;
  /// While calls leave the queue, the others begin their service with this much time left, on average.
  double time_left_ = 0;
  /// In a LIFO queue, this share is served with no wait.
  double prompt_ = 0;
};

/// Returns the work that one node can do in a second, at its best concurrency.
double work_capacity(const ServerSettings& settings, const NodeCondition& node);

/// Returns the share of random arrivals that find all the servers busy and the queue full (M/M/c/K),
/// where the mean number of busy servers would be `offered`. It is the loss that a fluid queue misses
/// below its capacity.
double chance_of_full_queue(double offered, double servers, double queue_limit);

/// Returns the mean chance that a time is no longer than a limit, over the limits between `a`
/// and `b` seconds.
double share_within(const Delay& time, double a, double b);

}  // namespace stampede
