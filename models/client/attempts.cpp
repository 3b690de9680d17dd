#include <utility>

#include "models/client/clients.hpp"

// What reads and writes share: attempts, queries, timeouts and retries.

namespace stampede {

void Clients::attempt(Request& request) {
  request.stage = Stage::starting;
  request.deadline = world_.now + options_.timeout;
  request.has_timer = false;
  request.is_read() ? read(request) : write(request);
}

[[gnu::noinline]] void Clients::send(Request& request, Stage stage, NodeId node) {
  transport_.send(request, stage, node);
}

[[gnu::flatten, gnu::noinline]] void Clients::on_reply(Request& request) {
  if (request.stage == Stage::query) return on_query(request);
  if (request.is_abandoned) return transport_.discard(request);
  switch (request.stage) {
    case Stage::lookup: return on_lookup(request);
    case Stage::redirect: return look_up(request);
    case Stage::old_owner: return on_old_owner(request);
    case Stage::following: return on_leader(request);
    case Stage::increment: return on_increment(request);
    case Stage::errand: return transport_.on_errand_reply(request);
    default: return answer_write(request);
  }
}

[[gnu::flatten, gnu::noinline]] void Clients::query(Request& request) {
  request.stage = Stage::query;
  const NodeId node = router_.database_node(request);
  Counts& counts = world_.counts(request);
  if (!breakers_.allows(request.client, node, world_.now)) {
    ++counts[Count::rejections];
    return fail_attempt(request);
  }
  const bool is_duplicate = request.is_read() && world_.being_read.claim(request.row().bits())++ > 0;
  const Count purpose =
      request.is_read() ? (is_duplicate ? Count::db_duplicates : Count::db_first_fills) : Count::db_writes;
  ++counts[request.attempt > 1 ? Count::db_retries : purpose];
  ++counts[Count::db_queries];
  transport_.send(request, Stage::query, node);
}

/// Every query comes back here, abandoned or not.
void Clients::on_query(Request& request) {
  if (request.is_read()) world_.being_read.subtract(request.row().bits(), 1);
  const bool was_served = request.answer == Answer::value || request.answer == Answer::done;
  if (!request.is_abandoned) breakers_.record(request.client, request.node, was_served, world_.now);

  if (was_served && !request.is_read()) return on_written(request);
  if (was_served && (!request.is_abandoned || fills_late(request))) return on_fetched(request);
  if (request.is_abandoned) return transport_.discard(request);
  ++world_.counts(request)[Count::rejections];
  fail_attempt(request);
}

/// An abandoned query has given up its lease, but a write would have voided that all the same.
[[gnu::noinline]] bool Clients::fills_late(Request& request) {
  const bool is_overwritten = world_.ledger.latest(request.row()) > world_.requests.payload(request).as_of;
  return options_.late_fill && !(world_.cache.leases && is_overwritten);
}

// Timers are never cancelled. One counts only if the request in its slot is due at that very time.

[[gnu::noinline]] void Clients::on_timeout(Request& request) {
  if (request.stage == Stage::unused || request.is_abandoned || request.deadline != world_.now) return;
  ++world_.counts(request)[Count::timeouts];
  if (request.flight != kNoSlot) {
    if (Request* heir = world_.flights.pass_on(request)) transport_.deliver(*heir, Answer::miss, world_.now);
  }
  Request& next = walk_away(request);
  if (request.stage == Stage::query) {
    breakers_.record(request.client, request.node, false, world_.now);
    if (world_.model.database.cancel) transport_.cancel(request);
  }
  fail_attempt(next);
}

[[gnu::noinline]] void Clients::on_cache_timeout(Request& request) {
  if (request.is_abandoned || transport_.cache_deadline(request) != world_.now) return;
  Request& next = walk_away(request);
  next.answer = Answer::unreachable;
  on_reply(next);
}

/// Leaves the request where it is, and returns the copy with which the client goes on.
Request& Clients::walk_away(Request& left) {
  Request& next = world_.requests.copy(left);
  next.parent = std::exchange(left.parent, kNoSlot);
  next.flight = std::exchange(left.flight, kNoSlot);
  left.is_abandoned = true;
  return next;
}

[[gnu::noinline]] void Clients::fail_attempt(Request& request) {
  if (request.flight != kNoSlot) transport_.land(request, Answer::rejected, world_.now);
  request.stage = Stage::backoff;
  request.deadline = kNever;
  const auto wait = retries_.backoff(request, world_.luck(request, Draw::backoff));
  // Enough doublings would run the clock out, and then no timeout could come.
  if (wait && world_.now + *wait < kNever / 2)
    return world_.schedule(world_.now + *wait, Happening::retry, request.id);
  endings_.fail(request);
  transport_.discard(request);
}

[[gnu::noinline]] void Clients::on_retry(Request& request) {
  ++request.attempt;
  ++world_.counts(request)[Count::retries];
  attempt(request);
}

/// An abandoned request has already been counted, as failed or by its next attempt.
[[gnu::flatten, gnu::noinline]] void Clients::succeed(Request& request, bool is_hit) {
  if (!request.is_abandoned) endings_.succeed(request, is_hit);
  transport_.discard(request);
}

}  // namespace stampede
