#include "models/fluid/attempt_flow.hpp"

#include <algorithm>
#include <utility>

namespace stampede {
namespace {

double round_trip(const Model& model) { return 2 * to_seconds(model.clients.network.mean()); }

}  // namespace

void AttemptOutcome::add(const AttemptOutcome& other, double weight) {
  for (const auto field :
       {&AttemptOutcome::hit, &AttemptOutcome::failed_in_cache, &AttemptOutcome::failed_in_database,
        &AttemptOutcome::queries, &AttemptOutcome::seconds, &AttemptOutcome::success_seconds,
        &AttemptOutcome::success_squares})
    this->*field += weight * other.*field;
}

void AttemptFlow::add_cache_calls(const Conditions& now, const ByPriorFailure& attempts,
                                  std::span<CallFlow> calls) {
  attempts_ = attempts;
  if (!now.settings.uses_cache) return;
  const ClientOptions& clients = now.model.clients;
  const double copies = is_read_ ? 1 : now.model.cache->copies;
  const double retried = attempts[PriorFailure::in_cache];
  // Local caches take most from the hottest keys, so what passes them beyond that follows the keys.
  const double firsts = is_read_ ? attempts[PriorFailure::none] : 0;
  calls[index_] = {.by_keys = firsts * std::max(0.0, 1 - now.local_hits - now.hottest_passed),
                   .by_traffic = (attempts.total() - retried - firsts * (1 - now.hottest_passed)) * copies,
                   .by_failures = retried * copies,
                   .service = now.settings.lookup,
                   .patience = seconds_or_eternity(std::min(clients.timeout, clients.cache_timeout)) -
                               round_trip(now.model)};
}

AttemptFlow::CacheVisit AttemptFlow::visit(const Conditions& now, const TierQueues& cache,
                                           PriorFailure prior) const {
  CacheVisit visit = visit_tier(now, cache, prior);
  for (double* share : {&visit.hit, &visit.miss, &visit.bypass, &visit.rejected, &visit.timed_out})
    *share *= 1 - local_hits(now, prior);
  visit.hit += local_hits(now, prior);
  return visit;
}

/// A write that cannot reach the cache still succeeds, unless it waits until its timeout.
AttemptFlow::CacheVisit AttemptFlow::visit_tier(const Conditions& now, const TierQueues& cache,
                                                PriorFailure prior) const {
  if (!now.settings.uses_cache) return {.miss = 1};
  const ClientOptions& clients = now.model.clients;
  const CallOutcome call = cache.outcome(index_, prior == PriorFailure::in_cache);
  const bool has_cache_timeout = clients.cache_timeout < clients.timeout;
  CacheVisit visit{.miss = call.answered,
                   .bypass = call.refused + (has_cache_timeout ? call.late() : 0),
                   .timed_out = has_cache_timeout || clients.timeout >= kNever ? 0 : call.late()};
  const double waited =
      visit.timed_out > 0 ? call.answered_seconds / std::max(1 - visit.timed_out, 1e-9) : call.seconds;
  visit.seconds = round_trip(now.model) + waited + now.delayed * to_seconds(clients.cache_timeout);
  (is_read_ ? visit.rejected : visit.bypass) += call.rejected;
  if (!is_read_) return visit;
  if (now.application.fails_on_cache_error) visit.rejected += std::exchange(visit.bypass, 0);

  if (prior == PriorFailure::in_database) {
    // The key either had no node that answered, and still has none, or it missed and may have been filled.
    const CacheVisit& first = visit_of(PriorFailure::none);
    const double bypassed = first.bypass > 0 ? first.bypass / (first.bypass + first.miss) : 0;
    const double misses = std::max(now.misses.repeated, now.misses.ratio);
    return {(1 - bypassed) * (1 - misses), (1 - bypassed) * misses, bypassed, 0, 0, visit.seconds};
  }
  const bool is_filled = prior == PriorFailure::too_late && now.settings.fills;
  visit.hit = call.answered * (is_filled ? 1 : 1 - now.misses.ratio);
  visit.miss -= visit.hit;
  return visit;
}

void AttemptFlow::add_database_calls(const Conditions& now, const TierQueues& cache,
                                     std::span<CallFlow> calls) {
  CallFlow& own = calls[index_];
  own = {.service = is_read_ ? now.settings.read_query : now.settings.write_query,
         .is_scattered = is_read_ && now.settings.scatters};
  for (const PriorFailure prior : kPriorFailures) {
    const CacheVisit& seen = visits_[static_cast<std::size_t>(prior)] = visit(now, cache, prior);
    const double missed = attempts_[prior] * (is_read_ ? seen.miss * now.misses.querying : 1);
    const double bypassed = is_read_ ? attempts_[prior] * seen.bypass * now.misses.querying_uncached : 0;
    if (prior == PriorFailure::in_database) {
      own.by_failures += missed + bypassed;
      continue;
    }
    // A write makes its key miss, so as many misses as there are writes may be of hot keys.
    const WorkloadOptions& workload = now.model.workloads[index_ / kFlowKinds];
    const bool stores = now.model.clients.updates_cache || workload.stores_writes;
    const double writes = stores ? 0 : workload.write_share() / workload.share_of(Operation::read);
    const double hot = is_read_ && now.settings.fills ? std::min(missed, attempts_[prior] * writes) : missed;
    own.by_traffic += hot + bypassed;
    own.by_keys += missed - hot;
  }
  own.patience = seconds_or_eternity(now.model.clients.timeout) - round_trip(now.model);
  if (!is_read_) {
    calls[index_ + 1] = {.by_traffic = own.by_traffic + own.by_failures,
                         .service = now.settings.replica_write};
  }
}

CallOutcome AttemptFlow::query(const Conditions& now, const TierQueues& database, PriorFailure prior,
                               double timeout) const {
  const double patience = timeout - visit_of(prior).seconds - round_trip(now.model);
  return database.outcome(index_, prior == PriorFailure::in_database, patience);
}

AttemptOutcome AttemptFlow::outcome(const Conditions& now, const TierQueues& database, PriorFailure prior,
                                    double timeout) const {
  const CacheVisit& seen = visit_of(prior);
  const CallOutcome call = query(now, database, prior, timeout);
  const double fetching = seen.miss + seen.bypass;
  const double trip = round_trip(now.model);
  AttemptOutcome outcome{
      .hit = seen.hit,
      .failed_in_cache = seen.rejected + seen.timed_out,
      .failed_in_database = fetching * std::max(0.0, 1 - call.answered),
      .queries = is_read_ ? seen.miss * now.misses.querying + seen.bypass * now.misses.querying_uncached : 1,
      .seconds = std::lerp(seen.seconds, to_seconds(now.model.clients.timeout), seen.timed_out) +
                 fetching * (trip + call.seconds)};
  if (is_read_ && now.settings.scatters) outcome.queries *= database.nodes_asked(index_);
  const double in_cache = seen.seconds;
  const double fetched = in_cache + trip + (call.answered > 0 ? call.answered_seconds / call.answered : 0);
  outcome.success_seconds = seen.hit * in_cache + fetching * call.answered * fetched;
  outcome.success_squares = seen.hit * in_cache * in_cache + fetching * call.answered * fetched * fetched;
  return outcome;
}

AttemptFlow::Effect AttemptFlow::effect(const Conditions& now, const TierQueues& database) const {
  if (!now.settings.uses_cache || (is_read_ && !now.settings.fills)) return {};
  const bool lands_late = now.model.clients.late_fill;
  const double timeout = lands_late ? kEternity : seconds_or_eternity(now.model.clients.timeout);
  Effect effect;
  for (const PriorFailure prior : kPriorFailures) {
    if (attempts_[prior] == 0) continue;
    const CallOutcome call = query(now, database, prior, timeout);
    // A retry after a miss asks for an absent key, so it counts as the number of ordinary lookups that
    // bring one miss.
    const CacheVisit& seen = visit_of(prior);
    const double answering = std::max(1 - visit_of(PriorFailure::none).bypass, 1e-9);
    const double lookups = prior == PriorFailure::in_database
                               ? seen.miss / std::max(now.misses.ratio * (1 - now.local_hits), 1e-9)
                           : prior == PriorFailure::too_late ? 0
                                                             : seen.hit + seen.miss;
    const double rate = attempts_[prior] * (is_read_ ? lookups / answering : 1);
    effect = {effect.rate + rate * call.answered, effect.first_wait + rate * call.first_wait,
              effect.last_wait + rate * call.last_wait};
  }
  return effect.rate > 0
             ? Effect{effect.rate, effect.first_wait / effect.rate, effect.last_wait / effect.rate}
             : effect;
}

}  // namespace stampede
