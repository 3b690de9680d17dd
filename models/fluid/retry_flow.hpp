#pragma once

#include <vector>

#include "models/fluid/delay_line.hpp"
#include "models/options/clients.hpp"

namespace stampede {

/// One step of a fluid run.
struct FluidStep {
  double start;
  double seconds;

  double end() const { return start + seconds; }
};

/// The retries that follow a flow of first attempts, after their failures and their backoffs.
class RetryFlow {
 public:
  struct Failures {
    /// These shares of the first attempts and of the retries fail.
    double first = 0;
    double later = 0;
    /// This is the mean time that an attempt takes to fail.
    double seconds = 0;
  };
  struct Rates {
    double retries = 0;
    /// These attempts fail and are not retried.
    double given_up = 0;
    /// These retries are granted now, and may be sent later.
    double granted = 0;
  };

  /// A budget can save up `most_tokens` retries over all the clients. It starts full.
  RetryFlow() = default;
  explicit RetryFlow(double most_tokens) : most_tokens_(most_tokens), tokens_(most_tokens) {}

  /// Returns the rates that a step would have, if attempts fail as they did in the last one.
  Rates expected(const RetryOptions& options, double first_attempts, FluidStep step) const;
  /// Plays a step in which attempts fail as `failures` says.
  Rates commit(const RetryOptions& options, double first_attempts, const Failures& failures, FluidStep step);

  /// The retries of one request, and its time in backoffs, if the given failure rates lasted.
  struct Sequence {
    double retries = 0;
    double backoff_seconds = 0;
  };
  static Sequence sequence(const RetryOptions& options, const Failures& failures);

 private:
  /// Calls `defer` with each attempt's number, and the retries that it leaves for later steps.
  template <class Defer>
  Rates play(const RetryOptions& options, double first_attempts, FluidStep step, Defer defer) const;

  double most_tokens_ = 0;
  double tokens_ = 0;
  Failures failures_;
  /// This is indexed by the number of the attempt that failed, from 0.
  std::vector<DelayLine> pending_;
};

}  // namespace stampede
