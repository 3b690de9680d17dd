#include <utility>

#include "models/client/clients.hpp"

// What reads and writes share: attempts, queries, timeouts and retries.

namespace stampede {

void Clients::attempt(RequestId id) {
  Request& request = world_.requests[id];
  request.stage = Stage::starting;
  request.deadline = world_.now + options_.timeout;
  request.has_timer = false;
  request.is_read() ? read(id) : write(id);
}

[[gnu::noinline]] void Clients::send(RequestId id, Stage stage, NodeId node) {
  transport_.send(id, stage, node);
}

[[gnu::flatten, gnu::noinline]] void Clients::on_reply(RequestId id) {
  const Request& request = world_.requests[id];
  if (request.stage == Stage::query) return on_query(id);
  if (request.is_abandoned) return transport_.discard(id);
  switch (request.stage) {
    case Stage::lookup: return on_lookup(id);
    case Stage::redirect: return look_up(id);
    case Stage::old_owner: return on_old_owner(id);
    case Stage::following: return on_leader(id);
    case Stage::increment: return on_increment(id);
    case Stage::errand: return transport_.on_errand_reply(id);
    default: return answer_write(id);
  }
}

[[gnu::flatten, gnu::noinline]] void Clients::query(RequestId id) {
  Request& request = world_.requests[id];
  request.stage = Stage::query;
  const NodeId node = router_.database_node(request);
  Counts& counts = world_.counts(request);
  if (!breakers_.allows(request.client, node, world_.now)) {
    ++counts[Count::rejections];
    return fail_attempt(id);
  }
  const bool is_duplicate = request.is_read() && being_read_.claim(request.row().bits())++ > 0;
  const Count purpose =
      request.is_read() ? (is_duplicate ? Count::db_duplicates : Count::db_first_fills) : Count::db_writes;
  ++counts[request.attempt > 1 ? Count::db_retries : purpose];
  ++counts[Count::db_queries];
  transport_.send(id, Stage::query, node);
}

/// Every query comes back here, abandoned or not.
void Clients::on_query(RequestId id) {
  const Request& request = world_.requests[id];
  world_.routing(Tier::cache).oldest_placement().prefetch(request.key);  // for the fill
  if (request.is_read()) being_read_.subtract(request.row().bits(), 1);
  const bool was_served = request.answer == Answer::value || request.answer == Answer::done;
  if (!request.is_abandoned) breakers_.record(request.client, request.node, was_served, world_.now);

  if (was_served && !request.is_read()) return on_written(id);
  if (was_served && (!request.is_abandoned || fills_late(id))) return on_fetched(id);
  if (request.is_abandoned) return transport_.discard(id);
  ++world_.counts(request)[Count::rejections];
  fail_attempt(id);
}

/// An abandoned query has given up its lease, but a write would have voided that all the same.
[[gnu::noinline]] bool Clients::fills_late(RequestId id) {
  const bool is_overwritten =
      world_.ledger.latest(world_.requests[id].row()) > world_.requests.payload(id).as_of;
  return options_.late_fill && !(world_.cache.leases && is_overwritten);
}

// Timers are never cancelled. One counts only if the request in its slot is due at that very time.

[[gnu::noinline]] void Clients::on_timeout(RequestId id) {
  Request& request = world_.requests[id];
  if (request.stage == Stage::unused || request.is_abandoned || request.deadline != world_.now) return;
  ++world_.counts(request)[Count::timeouts];
  if (request.flight != kNoSlot) {
    if (const RequestId heir = world_.flights.pass_on(request); heir != kNoSlot)
      transport_.deliver(heir, Answer::miss, world_.now);
  }
  const RequestId next = walk_away(id);
  if (request.stage == Stage::query) {
    breakers_.record(request.client, request.node, false, world_.now);
    if (world_.model.database.cancel) transport_.cancel(id);
  }
  fail_attempt(next);
}

[[gnu::noinline]] void Clients::on_cache_timeout(RequestId id) {
  const Request& request = world_.requests[id];
  if (!request.is_at_cache() || request.is_abandoned || request.sent + options_.cache_timeout != world_.now)
    return;
  const RequestId next = walk_away(id);
  world_.requests[next].answer = Answer::unreachable;
  on_reply(next);
}

/// Leaves the request where it is, and returns the copy with which the client goes on.
RequestId Clients::walk_away(RequestId id) {
  const RequestId next = world_.requests.copy(id);
  Request& left = world_.requests[id];
  world_.requests[next].parent = std::exchange(left.parent, kNoSlot);
  world_.requests[next].flight = std::exchange(left.flight, kNoSlot);
  left.is_abandoned = true;
  return next;
}

[[gnu::noinline]] void Clients::fail_attempt(RequestId id) {
  Request& request = world_.requests[id];
  if (request.flight != kNoSlot) transport_.land(id, Answer::rejected, world_.now);
  request.stage = Stage::backoff;
  request.deadline = kNever;
  if (const auto wait = retries_.backoff(request, world_.luck(request, Draw::backoff))) {
    return world_.schedule(std::min(world_.now + *wait, kNever), Happening::retry, id);
  }
  endings_.fail(id);
  transport_.discard(id);
}

[[gnu::noinline]] void Clients::on_retry(RequestId id) {
  Request& request = world_.requests[id];
  ++request.attempt;
  ++world_.counts(request)[Count::retries];
  attempt(id);
}

/// An abandoned request has already been counted, as failed or by its next attempt.
[[gnu::flatten, gnu::noinline]] void Clients::succeed(RequestId id, bool is_hit) {
  if (!world_.requests[id].is_abandoned) endings_.succeed(id, is_hit);
  transport_.discard(id);
}

}  // namespace stampede
