#include "models/client/lookahead.hpp"

#include <algorithm>

namespace stampede {

Lookahead::Lookahead(World& world, bool hits_are_plain)
    : world_(world),
      may_settle_(hits_are_plain && world.cache.early_refresh == 0 && !world.cache.bandwidth &&
                  world.model.clients.network.is_constant()),
      round_trip_(2 * world.model.clients.network.mean()),
      patience_(std::min(world.model.clients.timeout, world.model.clients.cache_timeout)) {}

void Lookahead::begin(std::span<const Arrival> batch) {
  Routing& routing = world_.routing(Tier::cache);
  valid_after_actions_ = kNotValid;
  if (!world_.model.cache || !routing.is_settled()) return;
  routing.oldest_placement().owners(batch, owners_);
  std::array<const ItemTable*, kBatch> tables;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    tables[i] = &world_.nodes[owners_[i]].store->items();
    tables[i]->prefetch_index(batch[i].key);
  }
  for (std::size_t i = 0; i < batch.size(); ++i) guesses_[i] = tables[i]->prefetch_item(batch[i].key);
  if (may_settle_) valid_after_actions_ = world_.actions_performed;
}

[[gnu::flatten]] bool Lookahead::settles(const Arrival& arrival, std::size_t index) {
  if (valid_after_actions_ != world_.actions_performed || arrival.operation != Operation::read) return false;
  Node& node = world_.nodes[owners_[index]];
  const Item& item = node.store->items()[guesses_[index]];
  if (item.key != arrival.key || node.station.waiting() > 0 || node.health != Health::up ||
      node.slowdown != 1)
    return false;
  const bool waits = !node.station.has_free_server(arrival.at);
  const Time start = waits ? node.station.next_free() : arrival.at;
  if (start >= item.expires || (waits && (start >= world_.calm_until() || node.station.is_full(arrival.at))))
    return false;
  if (world_.requests.carry_payloads() && item.as_of < world_.ledger.latest(arrival.key)) return false;
  const Duration service = world_.cache.service.draw(
      world_.luck(static_cast<std::uint32_t>(arrival.luck), 1, Stage::lookup, Draw::service));
  const Duration latency = start - arrival.at + service + round_trip_;
  if (latency > patience_) return false;

  ++node.offered;
  waits ? node.station.book(arrival.at, service) : node.station.occupy(start, start + service);
  node.store->use(guesses_[index]);
  world_.tally.hit(arrival.workload, latency);
  return true;
}

}  // namespace stampede
