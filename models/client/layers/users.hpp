#pragma once

#include <cstdint>

#include "models/client/client_context.hpp"
#include "models/client/retry_policy.hpp"
#include "sim/deadlines.hpp"

namespace stampede {

/// The callers of the application. A user gives an attempt up after `users.timeout` and may try again at
/// another client. The client never learns that its user has left, and works on.
///
/// Each attempt is a copy of the user's request, and keeps that request alive until it comes back.
class Users final : public RequestLayer {
 public:
  Users(const ClientContext& context, const UserOptions& options)
      : context_(context),
        options_(options),
        policy_(options.retry, 1),
        deadlines_(context.scheduler, [this](RequestId id) { give_up(context_.requests[id]); }),
        timer_(context.scheduler.add_timer<&Users::try_again>(*this, Phase::start)) {}

  void send(Request& request) override {
    progress_[request.id] = {};
    policy_.note_first_attempt(0);
    attempt(request);
  }

  void receive(Request& attempt, const Outcome& outcome) override {
    Request& request = context_.requests[origin_[attempt.id]];
    Progress& progress = progress_[request.id];
    // A read is a hit by what its first attempt found, whether or not its user still waits.
    if (attempt.user_retries == 0 && outcome.is_hit && !outcome.has_failed) note_hit(request, progress);
    const bool is_awaited = progress.awaited == attempt.id;
    context_.requests.release(attempt);
    if (--progress.attempts_under_way == 0) --requests_under_way_;
    if (is_awaited) end_attempt(request, outcome);
    context_.requests.release(request);
  }

  HitTerms hit_terms() const override {
    return {policy_.has_budget() ? HitTerms::Consent::if_asked : HitTerms::Consent::always, kNever,
            options_.timeout};
  }
  void note(const EarlyHit& /*hit*/) override { policy_.note_first_attempt(0); }

  /// Returns how many of the users' requests have an attempt in the application.
  std::size_t requests_under_way() const { return requests_under_way_; }

 private:
  struct Progress {
    /// This is the attempt that the user waits for, if there is one.
    RequestId awaited = kNoSlot;
    std::uint16_t attempts_under_way = 0;
    bool is_hit = false;
    bool has_failed = false;
  };

  void attempt(Request& request) {
    Request& copy = context_.requests.copy(request);
    origin_[copy.id] = request.id;
    ++request.holders;
    progress_[request.id].awaited = copy.id;
    if (progress_[request.id].attempts_under_way++ == 0) ++requests_under_way_;
    deadlines_.start(request.id, options_.timeout);
    pass_down(copy);
  }

  void note_hit(const Request& request, Progress& progress) {
    progress.is_hit = true;
    ++context_.counts(request)[Count::hits];
    context_.counts(request)[Count::failed_hits] += progress.has_failed ? 1 : 0;
  }

  void give_up(Request& request) {
    ++context_.counts(request)[Count::timeouts];
    ++context_.counts(request)[Count::user_timeouts];
    end_attempt(request, {.has_failed = true});
  }

  void end_attempt(Request& request, Outcome outcome) {
    Progress& progress = progress_[request.id];
    progress.awaited = kNoSlot;
    deadlines_.stop(request.id);
    if (outcome.has_failed) {
      const auto next = policy_.next_attempt(0, request.user_retries + 1, context_.now(),
                                             context_.draws.of(request, Draw::user_backoff));
      if (next) return context_.scheduler.set(timer_, *next, request.id);
      progress.has_failed = true;
      context_.counts(request)[Count::failed_hits] += progress.is_hit ? 1 : 0;
    }
    outcome.is_hit = false;
    pass_up(request, outcome);
  }

  void try_again(RequestId id) {
    Request& request = context_.requests[id];
    ++request.user_retries;
    request.client =
        context_.clients.pick(context_.draws.of(request, Draw::client)()) & Request::kMostClients;
    ++context_.counts(request)[Count::retries];
    ++context_.counts(request)[Count::user_retries];
    attempt(request);
  }

  ClientContext context_;
  const UserOptions& options_;

  /// All users share one retry budget.
  RetryPolicy policy_;
  Deadlines deadlines_;
  Scheduler::Timer timer_;
  Column<Progress> progress_;
  /// This maps each attempt to its user's request.
  Column<RequestId> origin_;
  std::size_t requests_under_way_ = 0;
};

}  // namespace stampede
