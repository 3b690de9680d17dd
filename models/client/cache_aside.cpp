#include "models/client/cache_aside.hpp"

#include <algorithm>

// A read asks the cache, then the database, and fills the cache. A write goes to the database, then deletes
// or replaces the cached copy. Each function sends a call, and the next one takes its answer.

namespace stampede {

CacheAside::CacheAside(const Model& model, const ClientContext& context, Router& router,
                       const HotKeys& hot_keys, Leases& leases, const WriteLog& write_log)
    : model_(model),
      context_(context),
      calls_(context.calls),
      router_(router),
      hot_keys_(hot_keys),
      leases_(leases),
      write_log_(write_log),
      do_all_use_cache_(std::ranges::all_of(model.workloads, [](const auto& w) { return w.cache.is_used; })) {
}

[[gnu::flatten]] void CacheAside::send(Request& request) {
  if (request.is_read() && uses_cache(request)) return read(request);
  if (request.stops_at_cache)
    return pass_down(calls_.open(request, CallKind::increment, router_.owner(Tier::cache, request)));
  pass_down(calls_.open(request, CallKind::query, router_.database_node(request)));
}

[[gnu::flatten]] void CacheAside::receive(Call& call, Answer answer) {
  Request& request = calls_.request(call);
  if (call.kind == CallKind::lookup) return on_lookup(request, call, answer);
  if (call.kind == CallKind::query)
    return request.is_read() ? on_read_query(request, call, answer) : on_write_query(request, call, answer);
  switch (call.kind) {
    case CallKind::redirect: return look_up(request);
    case CallKind::old_owner: return on_old_owner(request, call, answer);
    case CallKind::wait: return on_wait(request, call, answer);
    case CallKind::increment: return was_served(answer) ? succeed(request, call, false) : fail(request);
    // A cache node that could not be told does not fail a write. What it holds is then stale.
    default: return succeed(request, call, false);
  }
}

void CacheAside::abandon(Request& request) {
  Call& call = calls_[request.awaited];
  assert(call.request == request.id && call.is_awaited);
  call.is_awaited = false;
  CallLayer::abandon_below(call);
}

// These functions carry out a read.

void CacheAside::read(Request& request) {
  const std::optional<NodeId> former = router_.detour(request);
  if (!former) return look_up(request);
  ++context_.counts(request)[Count::redirects];
  pass_down(calls_.open(request, CallKind::redirect, *former));
}

void CacheAside::look_up(Request& request) {
  const Router::Choice choice = router_.first_cache_node(request);
  Call& lookup = calls_.open(request, CallKind::lookup, choice.node);
  lookup.rank = choice.rank;
  pass_down(lookup);
}

/// A full queue fails the attempt. A cache that does not answer is treated as a miss, unless
/// `on_cache_error` says otherwise.
void CacheAside::on_lookup(Request& request, const Call& call, Answer answer) {
  if (answer == Answer::value) return succeed(request, call, true);
  if (answer == Answer::rejected || (is_no_answer(answer) && model_.clients.fails_on_cache_error))
    return reject(request, answer);
  const std::span<const NodeId> former = router_.old_owners(request);
  if (former.empty()) return query(request, call);
  pass_down(calls_.follow_up(call, CallKind::old_owner, former.front()));
}

[[gnu::noinline]] void CacheAside::on_old_owner(Request& request, const Call& call, Answer answer) {
  if (answer != Answer::value) return query(request, call);
  fill(request, call);
  succeed(request, call, true);
}

/// The read that this one waited for has the value, has failed, or has timed out and left the query to it.
[[gnu::noinline]] void CacheAside::on_wait(Request& request, const Call& call, Answer answer) {
  if (answer == Answer::miss) return query(request, call);
  answer == Answer::value ? succeed(request, call, false) : fail(request);
}

void CacheAside::query(const Request& request, const Call& last) {
  pass_down(calls_.follow_up(last, CallKind::query, router_.database_node(request)));
}

void CacheAside::on_read_query(Request& request, const Call& call, Answer answer) {
  if (answer != Answer::value) return call.is_awaited ? reject(request, answer) : void();
  if (!call.is_awaited) {
    // A late query has given up its lease, but a write would have revoked that all the same.
    const bool is_revoked =
        model_.cache && model_.cache->leases && write_log_.latest(request.row()) > calls_.payload(call).as_of;
    if (!model_.clients.late_fill || is_revoked) return;
  }
  note_query_time(call);
  fill(request, call);
  succeed(request, call, false);
}

/// The first fill takes over the read's lease. If a write has revoked that, there are no further fills.
void CacheAside::fill(Request& request, const Call& source) {
  if (!model_.fills(request.workload)) return;
  router_.note_fill(request.key);
  const std::span<const NodeId> targets = router_.fill_targets(request, source);
  for (const NodeId target : targets) {
    Call& call = calls_.one_way(source, CallKind::fill, target);
    call.is_repeat = target != targets.front();
    if (request.holds_lease && source.is_awaited) leases_.attach(request, call);
    const bool is_revoked = leases_.is_revoked(call);
    pass_down(call);
    if (is_revoked) break;
  }
}

// These functions carry out a write.

[[gnu::noinline]] void CacheAside::on_write_query(Request& request, const Call& call, Answer answer) {
  if (!call.is_awaited && (answer != Answer::done || !model_.clients.late_fill)) return;
  if (answer == Answer::sold_out) return pass_up(request, {});
  if (answer != Answer::done) return reject(request, answer);
  uses_cache(request) ? invalidate(request, call) : succeed(request, call, false);
}

/// The client waits for the key's owner, and not for the other nodes that it tells. If a remedy keeps several
/// cached copies of the row, the request stands for the first of them from here on.
void CacheAside::invalidate(Request& request, const Call& written) {
  const bool stores = model_.clients.updates_cache || model_.workloads[request.workload].stores_writes;
  const bool updates = stores && request.operation != Operation::remove;
  const CallKind kind = updates ? CallKind::update : CallKind::remove;
  note_query_time(written);
  const HotKeys::Rule* rule = hot_keys_.find(Effect::copies, request.key, request.workload);
  if (rule != nullptr && rule->remedy.shares_row) {
    request.shares_row = true;
    for (std::uint32_t copy = rule->remedy.copies - 1; copy > 0; --copy)
      tell_copy(request, request.key.copy(rule->remedy.spread, copy), written, kind);
    request.key = request.key.copy(rule->remedy.spread, 0);
  }
  pass_down(calls_.follow_up(written, kind, tell_all_but_owner(request, written, kind)));
}

void CacheAside::tell_copy(const Request& request, Key copy, const Call& written, CallKind kind) {
  Request& part = context_.requests.copy(request);
  part.key = copy;
  part.attempt = written.attempt;
  Call& call = calls_.open(part, kind, 0);
  context_.requests.release(part);
  call.is_awaited = false;
  calls_.payload(call) = calls_.payload(written);
  call.is_repeat = true;
  call.node = tell_all_but_owner(part, call, kind);
  pass_down(call);
}

/// Tells the key's old owners during a fallback, its other holders, and the gutter. Returns the owner.
NodeId CacheAside::tell_all_but_owner(const Request& request, const Call& like, CallKind kind) {
  const auto tell = [&](CallKind what, NodeId node) {
    Call& call = calls_.one_way(like, what, node);
    call.is_repeat = true;
    pass_down(call);
  };
  router_.note_write(request.key);
  for (const NodeId former : router_.old_owners(request)) tell(CallKind::remove, former);
  const std::span<const NodeId> holders = router_.holders(request);
  for (const NodeId holder : holders.subspan(1)) tell(kind, holder);
  if (const auto spare = router_.gutter_to_invalidate(request.key)) tell(CallKind::remove, *spare);
  return holders.front();
}

void CacheAside::touch(Request& request) {
  if (!uses_cache(request)) return;
  for (const NodeId holder : router_.holders(request)) {
    Call& call = calls_.open(request, CallKind::touch, holder);
    call.is_awaited = false;
    pass_down(call);
  }
}

// These functions end an attempt.

void CacheAside::note_query_time(const Call& call) {
  Payload& payload = calls_.payload(call);
  payload.query_time = context_.now() - payload.sent;
}

/// An attempt whose call was abandoned has already ended.
void CacheAside::succeed(Request& request, const Call& last, bool is_hit) {
  if (!last.is_awaited) return;
  const Payload& payload = calls_.payload(last);
  pass_up(request, {.as_of = payload.as_of, .size = payload.size, .node = last.node, .is_hit = is_hit});
}

[[gnu::noinline]] void CacheAside::reject(Request& request, Answer answer) {
  if (answer != Answer::killed) ++context_.counts(request)[Count::rejections];
  fail(request);
}

}  // namespace stampede
