#include "models/client/layers/write_behind.hpp"

#include <algorithm>
#include <utility>

namespace stampede {

namespace {

constexpr std::uint32_t kCounterBytes = 8;

}  // namespace

WriteBehind::WriteBehind(const ClientContext& context, Cluster& cluster, Router& router,
                         const HotKeys& hot_keys, Network& network, BackgroundJobs& jobs,
                         std::span<Stock> stocks)
    : context_(context),
      cluster_(cluster),
      router_(router),
      hot_keys_(hot_keys),
      network_(network),
      jobs_(jobs),
      stocks_(stocks),
      changes_(hot_keys.rules().size()) {
  for (const HotKeys::Rule& rule : hot_keys.rules()) {
    if (const auto every = rule.remedy.flush_every)
      context.scheduler.at(rule.options.from, [this, &rule, every] { sum_every(rule, *every); });
  }
}

void WriteBehind::receive(Request& request, const Outcome& outcome) {
  if (saves_.contains(request.id)) return end_save(request, outcome.has_failed);
  const bool is_refused =
      request.is_written_behind() && !outcome.has_failed && !absorb(request, outcome.node);
  pass_up(request, is_refused ? Outcome{} : outcome);
}

/// Returns false for a reservation that finds no stock.
bool WriteBehind::absorb(const Request& increment, NodeId node) {
  const bool reserves = increment.operation == Operation::reserve;
  if (reserves && !stocks_[increment.workload].reserve_blindly(context_.counts(increment))) return false;
  const HotKeys::Rule& rule = *hot_keys_.find(Effect::copies, increment.key, increment.workload);
  hold(increment, {node, cluster_[node].wipes, 1}, rule);
  if (reserves) ++changes_[rule.index].reservations[increment.workload];
  return true;
}

void WriteBehind::hold(const Request& last_increment, Held more, const HotKeys::Rule& rule) {
  Counter& counter = changes_[rule.index].counters[last_increment.key.base().bits()];
  counter.last_increment = last_increment;
  const auto same = std::ranges::find_if(
      counter.held, [&](const Held& held) { return held.node == more.node && held.wipes == more.wipes; });
  if (same == counter.held.end()) return counter.held.push_back(more);
  same->increments += more.increments;
}

void WriteBehind::sum_every(const HotKeys::Rule& rule, Duration every) {
  sum(rule);
  context_.scheduler.at(context_.now() + every, [this, &rule, every] { sum_every(rule, every); });
}

void WriteBehind::sum(const HotKeys::Rule& rule) {
  Changes changes = std::exchange(changes_[rule.index], {});
  for (auto& [key, counter] : changes.counters) sum_counter(std::move(counter), rule);
  for (const auto& [workload, count] : changes.reservations) stocks_[workload].note_summed(count);
}

void WriteBehind::sum_counter(Counter counter, const HotKeys::Rule& rule) {
  count_losses(counter);
  Request last = counter.last_increment;
  for (std::uint32_t copy = 0; copy < rule.remedy.copies; ++copy) {
    last.key = last.key.copy(rule.remedy.spread, copy);
    jobs_.run(router_.owner(Tier::cache, last), kCounterBytes);
  }
  Request& total = context_.requests.add({.key = last.key.base(),
                                          .arrived = context_.now(),
                                          .seed = last.seed,
                                          .client = last.client,
                                          .skips_cache = true,
                                          .workload = last.workload,
                                          .operation = Operation::write},
                                         {.size = kCounterBytes});
  cache_total(total);
  saves_[total.id] = {std::move(counter), &rule};
  pass_down(total);
}

/// Returns whether a replica has taken the node's place, or can still do so. The failover then counts what
/// the replica lacks.
bool WriteBehind::is_failing_over(NodeId id) const {
  const Node& node = cluster_[id];
  return node.role == Role::replica ||
         (cluster_.model().tier(Tier::cache).failover && node.health != Health::up && cluster_.heir_of(id));
}

void WriteBehind::count_losses(Counter& counter) {
  std::erase_if(counter.held, [&](const Held& held) {
    const bool is_lost = held.wipes != cluster_[held.node].wipes && !is_failing_over(held.node);
    context_.recorder.counts(context_.now(), 0)[Count::lost_increments] += is_lost ? held.increments : 0;
    return is_lost;
  });
}

void WriteBehind::cache_total(Request& total) {
  router_.note_write(total.key);
  for (const NodeId holder : router_.holders(total)) {
    Call& fill = context_.calls.open(total, CallKind::fill, holder);
    fill.is_awaited = false;
    context_.calls.payload(fill).as_of = context_.now();
    network_.send(fill);
  }
}

void WriteBehind::end_save(Request& total, bool has_failed) {
  const Save save = std::move(saves_[total.id]);
  saves_.erase(total.id);
  context_.requests.release(total);
  if (!has_failed) return;
  for (const Held& held : save.counter.held) hold(save.counter.last_increment, held, *save.rule);
}

void WriteBehind::count_losses() {
  for (Changes& changes : changes_) {
    for (auto& [key, counter] : changes.counters) count_losses(counter);
  }
}

void WriteBehind::keep_names(KeyNames& names) const {
  for (const Changes& changes : changes_) {
    for (const auto& [key, counter] : changes.counters) names.keep(counter.last_increment.key);
  }
  for (const auto& [id, save] : saves_) names.keep(save.counter.last_increment.key);
}

}  // namespace stampede
