#pragma once

#include <vector>

#include "models/options/tier.hpp"

// These types are the input of the judgement: plain counts on a time step that does not depend on
// `window`. A simulation records them, and any other model of a cluster may compute them, which is why
// they are not integers.

namespace stampede {

/// The outcomes of the requests that arrived during one step.
struct StepCounts {
  double requests = 0;
  /// This leaves out the reads that asked no cache.
  double reads = 0;
  double hits = 0;
  double completed = 0;
  /// This includes the requests that a throttle turned away.
  double failed = 0;
  double throttled = 0;
  /// These are the sum of the completed requests' latencies in seconds, and the sum of their squares.
  double latency = 0;
  double latency_squares = 0;

  double misses() const { return reads - hits; }

  StepCounts& operator+=(const StepCounts& other) {
    requests += other.requests;
    reads += other.reads;
    hits += other.hits;
    completed += other.completed;
    failed += other.failed;
    throttled += other.throttled;
    latency += other.latency;
    latency_squares += other.latency_squares;
    return *this;
  }
};

/// The load on one tier during one step.
struct StepLoad {
  /// These are the utilization of the tier's busiest node, and the number of requests that were offered
  /// to that node.
  double utilization = 0;
  double offered = 0;
  /// This many requests were waiting at the tier's nodes when the step ended.
  double waiting = 0;
};

struct TimeStep {
  Time start{};
  Time end{};
  /// There is one entry for each of the model's workloads.
  std::vector<StepCounts> workloads;
  PerTier<StepLoad> tiers;
  /// The system held this many requests when the step ended, wherever they waited, and whether or not their
  /// users had given up.
  double in_flight = 0;
};

/// Steps follow each other from 0 s with no gap, and one of them starts where the warm-up ends. They may
/// differ in length, but a run and its control have the same steps.
using StepSeries = std::vector<TimeStep>;

inline StepSeries steps_until(StepSeries steps, Time end) {
  while (!steps.empty() && steps.back().end > end) steps.pop_back();
  return steps;
}

}  // namespace stampede
