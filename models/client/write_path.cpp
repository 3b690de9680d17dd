#include <algorithm>

#include "models/client/clients.hpp"

// A write goes to the database, then deletes or replaces the cached copy, and only then is acknowledged.

namespace stampede {

[[gnu::noinline]] void Clients::write(Request& request) {
  const HotKeys::Rule* rule = hot_keys_.find(Effect::copies, request.key, request.workload);
  const bool stops_at_cache =
      rule != nullptr && rule->remedy.flush_every && request.key.spread() != Spread::none;
  stops_at_cache ? send(request, Stage::increment, router_.owner(Tier::cache, request)) : query(request);
}

[[gnu::noinline]] void Clients::on_increment(Request& request) {
  if (request.answer != Answer::done) return fail_attempt(request);
  if (request.operation != Operation::reserve ||
      stocks_[request.workload].reserve_blindly(world_.counts(request))) {
    world_.ledger.acknowledge(request.key.base(), {.as_of = world_.now});
    if (const auto* rule = hot_keys_.find(Effect::copies, request.key, request.workload))
      write_behind_.absorb(request, *rule);
  }
  succeed(request, false);
}

/// The database has done this whether or not the client still waits. Only a reservation can be refused.
bool Clients::changes_row(const Request& request) {
  if (request.operation != Operation::reserve) return true;
  Stock& stock = stocks_[request.workload];
  const HotKeys::Rule* rule = hot_keys_.find(Effect::copies, request.key, request.workload);
  if (rule == nullptr || request.key.spread() == Spread::none) return stock.reserve(world_.counts(request));
  return stock.reserve_from(request.key.copy_index() % rule->remedy.copies, rule->remedy.copies,
                            world_.counts(request));
}

[[gnu::noinline]] void Clients::on_written(Request& request) {
  if (!changes_row(request)) return succeed(request, false);
  for (const NodeId replica : world_.nodes[request.node].replicas) {
    transport_.run_errand(replica, world_.requests.payload(request).size);
  }
  if (request.is_abandoned && !options_.late_fill) return transport_.discard(request);
  if (!local_caches_.empty()) local_caches_.forget(request);
  world_.model.cache ? invalidate(request) : answer_write(request);
}

/// The client waits for the key's owner, and not for the other nodes that it tells.
void Clients::invalidate(Request& request) {
  const Stage stage =
      options_.updates_cache && request.operation != Operation::remove ? Stage::update : Stage::remove;
  request.stage = stage;
  world_.requests.payload(request).note_answer(world_.now);
  const Key row = request.key;
  if (const auto* rule = hot_keys_.find(Effect::copies, row, request.workload);
      rule != nullptr && rule->remedy.shares_row) {
    request.shares_row = true;
    for (std::uint32_t copy = rule->remedy.copies - 1; copy > 0; --copy) {
      request.key = row.copy(rule->remedy.spread, copy);
      transport_.post(world_.requests.copy(request), stage, tell_all_but_owner(request));
    }
    request.key = row.copy(rule->remedy.spread, 0);
  }
  send(request, stage, tell_all_but_owner(request));
}

/// Tells the other holders of the key, its old owners during a fallback, and the gutter if a holder is down.
/// Returns the owner.
NodeId Clients::tell_all_but_owner(Request& request) {
  const auto tell = [&](Stage stage, NodeId node) {
    transport_.post(world_.requests.copy(request), stage, node);
  };
  world_.routing(Tier::cache).note_write(request.key);
  for (const NodeId former : router_.old_owners(request)) tell(Stage::remove, former);
  const auto holders = router_.holders(request);
  for (const NodeId holder : holders.subspan(1)) tell(request.stage, holder);
  const auto is_down = [&](NodeId node) { return world_.nodes[node].health != Health::up; };
  if (const auto spare = router_.gutter_node(request.key); spare && std::ranges::any_of(holders, is_down))
    tell(Stage::remove, *spare);
  return holders.front();
}

/// A cache node that could not be told does not fail the write. What it holds is then stale.
[[gnu::noinline]] void Clients::answer_write(Request& request) {
  if (!request.is_abandoned) world_.ledger.acknowledge(request.row(), world_.requests.payload(request));
  succeed(request, false);
}

}  // namespace stampede
