#include "models/client/local_caches.hpp"

#include <algorithm>

namespace stampede {

Store& LocalCaches::Bank::of(std::uint32_t client) {
  if (client >= stores.size()) stores.resize(client + 1);
  if (!stores[client]) stores[client] = std::make_unique<Store>(StoreOptions{.capacity = options.capacity});
  return *stores[client];
}

LocalCaches::LocalCaches(World& world, const HotKeys& hot_keys) : world_(world), hot_keys_(hot_keys) {
  if (world.model.clients.local_cache) banks_.push_back({*world.model.clients.local_cache});
  for (const HotKeys::Rule& rule : hot_keys.rules()) {
    if (rule.remedy.effect == Effect::local_cache) banks_.push_back({{.ttl = rule.remedy.local_ttl}, &rule});
  }
}

LocalCaches::Bank* LocalCaches::bank_for(Key key, WorkloadId workload) {
  const auto bank =
      std::ranges::find(banks_, hot_keys_.find(Effect::local_cache, key, workload), &Bank::rule);
  return bank == banks_.end() ? nullptr : &*bank;
}

[[gnu::noinline]] bool LocalCaches::serve(const Request& request) {
  Bank* bank = bank_for(request.key, request.workload);
  if (bank == nullptr) return false;
  Store& store = bank->of(request.client);
  const Slot slot = store.find(request.row(), world_.now);
  if (slot == kNoSlot) return false;
  store.use(slot);
  world_.requests.payload(request).as_of = store.value(slot).as_of;
  return true;
}

[[gnu::noinline]] void LocalCaches::keep(const Request& request) {
  const Payload& payload = world_.requests.payload(request);
  if (Bank* bank = bank_for(request.key, request.workload)) {
    bank->of(request.client)
        .put(request.row(), {payload.as_of, world_.now + bank->options.ttl, payload.size}, world_.now);
  }
}

void LocalCaches::forget(const Request& request) {
  if (Bank* bank = bank_for(request.key, request.workload)) bank->of(request.client).erase(request.row());
}

}  // namespace stampede
