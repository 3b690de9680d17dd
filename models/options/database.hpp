#pragma once

#include <vector>

#include "models/options/tier.hpp"

namespace stampede {

/// A row of a load test.
struct Throughput {
  double concurrency;
  double per_second;
};

struct DatabaseOptions : TierOptions {
  bool row_lock = false;
  /// A query that its client has abandoned leaves the queue.
  bool cancel = false;
  /// By default a write takes as long as a read.
  std::optional<Delay> write_service;
  /// The server kills a query that has held its connection for this long.
  Duration statement_timeout = kNever;
  /// The rows are in order of concurrency. If there is none, queries do not slow each other.
  std::vector<Throughput> throughput;

  /// Returns how many times longer than `service` a query takes when this many run at once.
  double contention(double running) const;
  /// Returns the seconds of service that one node gives in a second, at its best concurrency up to `limit`.
  double most_work(double limit) const;
};

}  // namespace stampede
