#pragma once

#include "models/client/client_context.hpp"
#include "models/client/retry_policy.hpp"

namespace stampede {

/// Follows a failed attempt with another, after a backoff and within the client's budget.
class Retry final : public RequestLayer {
 public:
  Retry(const ClientContext& context, const RetryOptions& options)
      : context_(context),
        policy_(options, context.clients.most_ids()),
        timer_(context.scheduler.add_timer<&Retry::try_again>(*this, Phase::start)) {}

  void send(Request& request) override {
    policy_.note_first_attempt(request.client);
    pass_down(request);
  }

  /// Only a first attempt can be a hit.
  void receive(Request& request, const Outcome& outcome) override {
    if (!outcome.has_failed) {
      Outcome last = outcome;
      last.is_hit &= request.attempt == 1;
      return pass_up(request, last);
    }
    const auto next = policy_.next_attempt(request.client, request.attempt, context_.now(),
                                           context_.draws.of(request, Draw::backoff));
    if (!next) return pass_up(request, outcome);
    ++context_.recorder.client_load().in_backoff;
    context_.scheduler.set(timer_, *next, request.id);
  }

  HitTerms hit_terms() const override { return policy_.has_budget() ? kIfAsked : kAlways; }
  void note(const EarlyHit& hit) override { policy_.note_first_attempt(hit.client); }

 private:
  void try_again(RequestId id) {
    Request& request = context_.requests[id];
    --context_.recorder.client_load().in_backoff;
    ++request.attempt;
    ++context_.counts(request)[Count::retries];
    pass_down(request);
  }

  ClientContext context_;
  RetryPolicy policy_;
  Scheduler::Timer timer_;
};

}  // namespace stampede
