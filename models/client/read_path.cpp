#include <utility>

#include "models/client/clients.hpp"

// A read, from the client's own cache to the database and back. Each defence has one place here.

namespace stampede {

void Clients::read(RequestId id) {
  if (!local_caches_.empty() && local_caches_.serve(id)) {
    ++world_.counts(world_.requests[id])[Count::local_hits];
    return succeed(id, world_.requests[id].attempt == 1);
  }
  if (!world_.model.cache) return fetch(id);
  if (router_.is_rebalancing() && takes_detour(id)) return;
  look_up(id);
}

/// Redis Cluster has moved the key, and the client does not know yet.
[[gnu::noinline]] bool Clients::takes_detour(RequestId id) {
  const auto former = router_.detour(world_.requests[id]);
  if (!former) return false;
  ++world_.counts(world_.requests[id])[Count::redirects];
  send(id, Stage::redirect, *former);
  return true;
}

void Clients::look_up(RequestId id) {
  being_read_.prefetch(world_.requests[id].row().bits());  // for a miss
  transport_.send(id, Stage::lookup, router_.first_cache_node(world_.requests[id]));
}

void Clients::on_lookup(RequestId id) {
  switch (world_.requests[id].answer) {
    case Answer::value: use_other_copies(world_.requests[id]); return answer_read(id);
    case Answer::miss: return on_miss(id);
    case Answer::unreachable: return fail_over(id);
    default: ++world_.counts(world_.requests[id])[Count::rejections]; return fail_attempt(id);
  }
}

/// Copies that reads never reach would otherwise be the first to be evicted, hot or not.
[[gnu::noinline]] void Clients::use_other_copies(const Request& request) {
  if (world_.cache.copies == 1 || !world_.cache.capacity) return;
  for (const NodeId holder : router_.holders(request)) {
    Store& store = *world_.nodes[holder].store;
    if (const Slot slot = store.find(request.key, world_.now); slot != kNoSlot && holder != request.node)
      store.use(slot);
  }
}

[[gnu::noinline]] void Clients::fail_over(RequestId id) {
  const auto next = router_.next_cache_node(world_.requests[id]);
  next ? send(id, Stage::lookup, *next) : on_miss(id);
}

void Clients::on_miss(RequestId id) { router_.is_rebalancing() ? fall_back(id) : fetch(id); }

[[gnu::noinline]] void Clients::fall_back(RequestId id) {
  const auto former = router_.old_owner(world_.requests[id]);
  former ? send(id, Stage::old_owner, *former) : fetch(id);
}

[[gnu::noinline]] void Clients::on_old_owner(RequestId id) {
  if (world_.requests[id].answer != Answer::value) return fetch(id);
  fill(id);
  answer_read(id);
}

void Clients::fetch(RequestId id) {
  const Request& request = world_.requests[id];
  const bool may_follow = options_.coalesce && request.flight == kNoSlot;
  if (may_follow && !world_.flights.lead_or_follow(Flights::within_client(request), id))
    return transport_.watch(id, kNever);
  query(id);
}

/// The request that this one followed has the value, has failed, or has timed out and left it the lead.
[[gnu::noinline]] void Clients::on_leader(RequestId id) {
  switch (world_.requests[id].answer) {
    case Answer::value: return answer_read(id);
    case Answer::miss: return query(id);
    default: return fail_attempt(id);
  }
}

void Clients::on_fetched(RequestId id) {
  const Request& request = world_.requests[id];
  world_.requests.payload(id).query_time = world_.now - request.sent;
  if (request.flight != kNoSlot && !world_.flights.is_lease(request.flight))
    transport_.land(id, Answer::value, world_.now);
  if (world_.model.cache) fill(id);
  answer_read(id);
}

/// The first fill takes over the read's lease.
void Clients::fill(RequestId id) {
  Request& request = world_.requests[id];
  world_.routing(Tier::cache).note_fill(request.key);
  const bool is_void = world_.flights.is_void(request.flight);
  for (const NodeId target : router_.fill_targets(request)) {
    const RequestId filler = world_.requests.copy(id);
    world_.requests[filler].flight = std::exchange(request.flight, kNoSlot);
    transport_.post(filler, Stage::fill, target);
    if (is_void) break;
  }
}

void Clients::answer_read(RequestId id) {
  const Request& request = world_.requests[id];
  if (!local_caches_.empty()) local_caches_.keep(id);
  const bool is_from_cache = request.stage == Stage::lookup || request.stage == Stage::old_owner;
  succeed(id, is_from_cache && request.attempt == 1);
}

}  // namespace stampede
