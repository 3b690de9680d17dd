#include "models/hot_keys/write_behind.hpp"

#include <utility>

namespace stampede {

WriteBehind::WriteBehind(World& world, Transport& transport, Router& router, const HotKeys& hot_keys,
                         std::span<Stock> stocks)
    : world_(world),
      transport_(transport),
      router_(router),
      hot_keys_(hot_keys),
      stocks_(stocks),
      changes_(hot_keys.rules().size()) {
  for (const HotKeys::Rule& rule : hot_keys.rules()) {
    if (const auto every = rule.remedy.flush_every) {
      world.at(rule.options.from, [this, &rule, every] { sum_every(rule, *every); });
    }
  }
}

void WriteBehind::absorb(const Request& request, const HotKeys::Rule& rule) {
  Changes& changes = changes_[rule.index];
  changes.counters[request.key.base().bits()] = request;
  Held& held = changes.nodes[request.node];
  count_losses(request.node, held);
  ++held.increments;
}

void WriteBehind::count_losses(NodeId node, Held& held) {
  if (std::exchange(held.wipes, world_.nodes[node].wipes) == world_.nodes[node].wipes) return;
  world_.tally.counts(world_.now, 0)[Count::lost_increments] += std::exchange(held.increments, 0);
}

void WriteBehind::sum_every(const HotKeys::Rule& rule, Duration every) {
  sum(rule);
  world_.at(world_.now + every, [this, &rule, every] { sum_every(rule, every); });
}

void WriteBehind::sum(const HotKeys::Rule& rule) {
  Changes changes = std::exchange(changes_[rule.index], {});
  for (auto& [node, held] : changes.nodes) count_losses(static_cast<NodeId>(node), held);
  for (const auto& [key, last] : changes.counters) sum_counter(last, rule.remedy);
  for (Stock& stock : stocks_) stock.publish();
}

void WriteBehind::sum_counter(Request last, const Remedy& remedy) {
  constexpr std::uint32_t kCounterBytes = 8;
  const Key total = last.key.base();
  for (std::uint32_t copy = 0; copy < remedy.copies; ++copy) {
    last.key = total.copy(remedy.spread, copy);
    transport_.run_errand(router_.owner(Tier::cache, last), kCounterBytes);
  }

  Request& request = world_.requests.add(Request{.key = total,
                                                 .arrived = world_.now,
                                                 .luck = last.luck,
                                                 .client = last.client,
                                                 .workload = last.workload});
  world_.requests.payload(request).as_of = world_.now;
  world_.requests.payload(request).size = kCounterBytes;
  ++world_.counts(request)[Count::db_queries];
  ++world_.counts(request)[Count::db_writes];
  const NodeId shard = router_.owner(Tier::database, request);
  ++world_.nodes[shard].offered;
  transport_.run_errand(shard, kCounterBytes);

  world_.routing(Tier::cache).note_write(total);
  for (const NodeId holder : router_.holders(request))
    transport_.post(world_.requests.copy(request), Stage::fill, holder);
  transport_.discard(request);
}

void WriteBehind::finish() {
  for (const HotKeys::Rule& rule : hot_keys_.rules()) sum(rule);
}

void WriteBehind::keep_names() const {
  for (const Changes& changes : changes_) {
    for (const auto& [key, last] : changes.counters) world_.names.keep(last.key);
  }
}

}  // namespace stampede
