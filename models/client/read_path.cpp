#include <utility>

#include "models/client/clients.hpp"

// A read, from the client's own cache to the database and back. Each defence has one place here.

namespace stampede {

void Clients::read(Request& request) {
  if (!local_caches_.empty() && local_caches_.serve(request)) {
    ++world_.counts(request)[Count::local_hits];
    return succeed(request, request.attempt == 1);
  }
  if (!world_.model.cache) return fetch(request);
  if (router_.is_rebalancing() && takes_detour(request)) return;
  look_up(request);
}

/// Redis Cluster has moved the key, and the client does not know yet.
[[gnu::noinline]] bool Clients::takes_detour(Request& request) {
  const auto former = router_.detour(request);
  if (!former) return false;
  ++world_.counts(request)[Count::redirects];
  send(request, Stage::redirect, *former);
  return true;
}

void Clients::look_up(Request& request) {
  world_.being_read.prefetch(request.row().bits());  // for a miss
  transport_.send(request, Stage::lookup, router_.first_cache_node(request));
}

void Clients::on_lookup(Request& request) {
  switch (request.answer) {
    case Answer::value: use_other_copies(request); return answer_read(request);
    case Answer::miss: return on_miss(request);
    case Answer::unreachable: return fail_over(request);
    default: ++world_.counts(request)[Count::rejections]; return fail_attempt(request);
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

[[gnu::noinline]] void Clients::fail_over(Request& request) {
  const auto next = router_.next_cache_node(request);
  next ? send(request, Stage::lookup, *next) : on_miss(request);
}

void Clients::on_miss(Request& request) { router_.is_rebalancing() ? fall_back(request) : fetch(request); }

[[gnu::noinline]] void Clients::fall_back(Request& request) {
  const auto former = router_.old_owners(request);
  former.empty() ? fetch(request) : send(request, Stage::old_owner, former.front());
}

[[gnu::noinline]] void Clients::on_old_owner(Request& request) {
  if (request.answer != Answer::value) return fetch(request);
  fill(request);
  answer_read(request);
}

void Clients::fetch(Request& request) {
  const bool may_follow = options_.coalesce && request.flight == kNoSlot;
  if (may_follow && !world_.flights.lead_or_follow(Flights::within_client(request), request))
    return transport_.watch(request, kNever);
  query(request);
}

/// The request that this one followed has the value, has failed, or has timed out and left it the lead.
[[gnu::noinline]] void Clients::on_leader(Request& request) {
  switch (request.answer) {
    case Answer::value: return answer_read(request);
    case Answer::miss: return query(request);
    default: return fail_attempt(request);
  }
}

void Clients::on_fetched(Request& request) {
  world_.requests.payload(request).note_answer(world_.now);
  if (request.flight != kNoSlot && !world_.flights.is_lease(request.flight))
    transport_.land(request, Answer::value, world_.now);
  if (world_.model.cache) fill(request);
  answer_read(request);
}

/// The first fill takes over the read's lease.
void Clients::fill(Request& request) {
  world_.routing(Tier::cache).note_fill(request.key);
  const bool is_void = world_.flights.is_void(request.flight);
  for (const NodeId target : router_.fill_targets(request)) {
    Request& filler = world_.requests.copy(request);
    filler.flight = std::exchange(request.flight, kNoSlot);
    transport_.post(filler, Stage::fill, target);
    if (is_void) break;
  }
}

void Clients::answer_read(Request& request) {
  if (!local_caches_.empty()) local_caches_.keep(request);
  const bool is_from_cache = request.stage == Stage::lookup || request.stage == Stage::old_owner;
  succeed(request, is_from_cache && request.attempt == 1);
}

}  // namespace stampede
