#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "models/options/clients.hpp"

namespace stampede {

/// Decides whether a failed attempt is followed by another, and when.
///
/// A budget is a bucket of tokens for each caller. A first attempt adds the budget's share of a token, and a
/// retry takes a whole one. The bucket starts full, as in gRPC and Finagle. It is small, so a long healthy
/// period cannot save up for a retry storm.
class RetryPolicy {
 public:
  RetryPolicy(const RetryOptions& options, std::uint32_t callers)
      : options_(options), tokens_(callers, kMostTokens) {}

  bool has_budget() const { return options_.budget.has_value(); }

  void note_first_attempt(std::uint32_t caller) {
    if (options_.budget) tokens_[caller] = std::min(kMostTokens, tokens_[caller] + *options_.budget);
  }

  /// Returns when the next attempt begins, or none if there is no retry.
  std::optional<Time> next_attempt(std::uint32_t caller, int failed_attempt, Time now, Random random) {
    if (failed_attempt >= options_.attempts || options_.budget == 0.0) return std::nullopt;
    if (options_.budget) {
      if (tokens_[caller] < 1 - kRounding) return std::nullopt;
      tokens_[caller] -= 1;
    }
    const Duration full =
        std::min(scaled(options_.backoff, std::ldexp(1.0, failed_attempt - 1)), options_.max_backoff);
    const Time at = now + (options_.jitter ? scaled(full, random.uniform()) : full);
    // Enough doublings would pass `kNever`, and then no timeout could come.
    return at < kNever / 2 ? std::optional(at) : std::nullopt;
  }

 private:
  static constexpr double kMostTokens = 10;
  static constexpr double kRounding = 1e-9;

  const RetryOptions& options_;
  std::vector<double> tokens_;
};

}  // namespace stampede
