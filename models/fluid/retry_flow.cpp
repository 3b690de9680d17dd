#include "models/fluid/retry_flow.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {
namespace {

double full_backoff(const RetryOptions& options, std::size_t failed) {
  return std::min(std::ldexp(to_seconds(options.backoff), static_cast<int>(failed)),
                  to_seconds(options.max_backoff));
}

}  // namespace

template <class Defer>
RetryFlow::Rates RetryFlow::play(const RetryOptions& options, double first_attempts, FluidStep step,
                                 Defer defer) const {
  Rates rates;
  double budget = options.budget ? *options.budget * first_attempts + tokens_ / step.seconds : INFINITY;
  double attempts = first_attempts;
  for (std::size_t number = 0; number + 1 < options.attempts || number <= pending_.size(); ++number) {
    const double failed = attempts * (number == 0 ? failures_.first : failures_.later);
    const double retried = number + 1 < options.attempts ? std::min(failed, budget) : 0;
    budget -= retried;
    rates.granted += retried;
    rates.given_up += failed - retried;

    const double backoff = full_backoff(options, number);
    const double from = step.start + failures_.seconds + (options.jitter ? 0 : backoff);
    const double to = step.end() + failures_.seconds + backoff;
    const double in_step = std::clamp((step.end() - from) / (to - from), 0.0, 1.0);
    if (retried > 0) defer(number, retried * (1 - in_step) * step.seconds, std::max(from, step.end()), to);
    attempts = retried * in_step +
               (number < pending_.size() ? pending_[number].due_by(step.end()) / step.seconds : 0);
    rates.retries += attempts;
  }
  return rates;
}

RetryFlow::Rates RetryFlow::expected(const RetryOptions& options, double first_attempts,
                                     FluidStep step) const {
  return play(options, first_attempts, step, [](auto...) {});
}

RetryFlow::Rates RetryFlow::commit(const RetryOptions& options, double first_attempts,
                                   const Failures& failures, FluidStep step) {
  struct Later {
    std::size_t number;
    double amount;
    double from;
    double to;
  };
  failures_ = failures;
  std::vector<Later> later;
  const Rates rates =
      play(options, first_attempts, step, [&](auto... values) { later.push_back({values...}); });
  if (options.budget)
    tokens_ = std::clamp(tokens_ + (*options.budget * first_attempts - rates.granted) * step.seconds, 0.0,
                         most_tokens_);
  for (DelayLine& line : pending_) line.take(step.end());
  for (const auto& [number, amount, from, to] : later) {
    if (amount < 1e-9) continue;
    if (number >= pending_.size()) pending_.resize(number + 1);
    pending_[number].add(amount, from, to);
  }
  return rates;
}

RetryFlow::Sequence RetryFlow::sequence(const RetryOptions& options, const Failures& failures) {
  Sequence sequence;
  double failed = failures.first;
  for (std::size_t number = 0; number + 1 < options.attempts; ++number) {
    const double retried = std::min(failed, options.budget.value_or(INFINITY) - sequence.retries);
    sequence.retries += retried;
    sequence.backoff_seconds += retried * full_backoff(options, number) * (options.jitter ? 0.5 : 1);
    failed = retried * failures.later;
  }
  return sequence;
}

}  // namespace stampede
