#include "models/warm_start/warm_start.hpp"

#include <fmt/core.h>

#include "base/memory.hpp"
#include "models/warm_start/warmer.hpp"

namespace stampede {
namespace {

void check_fits(double items, std::string_view setting) {
  constexpr double kBytesPerItem = 48;
  const auto limit = static_cast<double>(memory_limit());
  if (items * kBytesPerItem <= limit) return;
  throw InputError(
      fmt::format("a warm start would hold {:.3g} items, which needs {:.1f} GiB of memory where there is "
                  "{:.1f}; set a lower "
                  "`{}`, fewer `keys`, or start = \"cold\"",
                  items, items * kBytesPerItem / 0x1p30, limit / 0x1p30, setting));
}

/// Calls `visit` with each key that a read of this one may ask the cache for, and the pieces of the value.
template <class Visit>
void for_each_read_key(const HotKeys& hot_keys, Key key, WorkloadId workload, Visit visit) {
  const HotKeys::Rule* rule = hot_keys.find(Effect::copies, key, workload);
  if (rule == nullptr || rule->remedy.reads == Reach::original) return visit(key, 1);
  for (std::uint32_t copy = 0; copy < rule->remedy.copies; ++copy)
    visit(key.copy(rule->remedy.spread, copy), rule->remedy.pieces());
}

void warm_cache_tier(World& world, const Traffic& traffic, const HotKeys& hot_keys, Router& router) {
  std::vector<Store*> stores;
  std::size_t members = 0;
  for (Node& node : world.nodes) {
    const bool is_used = node.health == Health::up &&
                         (node.role == Role::member ? node.is_listed : node.role == Role::isolated);
    stores.push_back(is_used ? node.store.get() : nullptr);
    members += stores.back() != nullptr && node.role == Role::member ? 1 : 0;
  }
  const Demand demand(world.model, traffic, 1, true);
  if (demand.empty()) return;
  Warmer warmer({world.model, traffic, demand, world.cache.capacity, world.cache.lifetime, members,
                 world.cache.copies});
  check_fits(warmer.expected_items(), "cache.capacity");
  const auto homes_of = [&](Key key, WorkloadId workload, std::vector<Warmer::Home>& homes) {
    for_each_read_key(hot_keys, key, workload, [&](Key stored, std::uint32_t pieces) {
      for (const NodeId node : router.holders(Request{.key = stored, .workload = workload})) {
        if (stores[node] != nullptr) homes.push_back({node, stored, pieces});
      }
    });
  };
  warmer.warm(stores, homes_of, Stream(world.model.seed, "warm start")[0]);
}

void warm_local_caches(World& world, const Traffic& traffic, const HotKeys& hot_keys, LocalCaches& caches,
                       LocalCaches::Bank& bank) {
  const std::uint32_t clients = world.model.clients.count;
  const Demand demand(world.model, traffic, 1.0 / clients, false);
  if (demand.empty()) return;
  Warmer warmer({world.model, traffic, demand, bank.options.capacity, {bank.options.ttl}});
  if (bank.rule == nullptr) check_fits(warmer.expected_items() * clients, "clients.local_cache.capacity");
  const auto homes_of = [&](Key key, WorkloadId workload, std::vector<Warmer::Home>& homes) {
    if (caches.bank_for(key, workload) != &bank) return;
    const HotKeys::Rule* rule = hot_keys.find(Effect::copies, key, workload);
    if (rule != nullptr && rule->remedy.shares_row) return homes.push_back({0, key, 1});
    for_each_read_key(hot_keys, key, workload, [&](Key stored, std::uint32_t pieces) {
      homes.push_back({0, stored, pieces});
    });
  };
  const Stream luck(world.model.seed, "warm clients");
  for (std::uint32_t client = 0; client < clients; ++client)
    warmer.warm(std::array{&bank.of(client)}, homes_of, luck[client]);
}

}  // namespace

void start_warm(World& world, const Traffic& traffic, const HotKeys& hot_keys, Clients& clients) {
  if (world.model.cache) warm_cache_tier(world, traffic, hot_keys, clients.router());
  LocalCaches& caches = clients.local_caches();
  for (LocalCaches::Bank& bank : caches.banks()) warm_local_caches(world, traffic, hot_keys, caches, bank);
}

}  // namespace stampede
