#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "models/cluster/request.hpp"
#include "models/hot_keys/hot_keys.hpp"

namespace stampede {

/// The caches inside the clients: one in each for `clients.local_cache`, and one more for each remedy that
/// caches locally. They learn of no write but their own client's.
class LocalCaches {
 public:
  /// One local cache, with an instance in every client.
  struct Bank {
    LocalCacheOptions options;
    /// This is null for `clients.local_cache`.
    const HotKeys::Rule* rule = nullptr;
    std::vector<std::unique_ptr<Store>> stores;

    Store& of(std::uint32_t client) {
      if (client >= stores.size()) stores.resize(client + 1);
      if (!stores[client])
        stores[client] = std::make_unique<Store>(StoreOptions{.capacity = options.capacity});
      return *stores[client];
    }
  };

  LocalCaches(const ClientOptions& clients, const HotKeys& hot_keys) : hot_keys_(hot_keys) {
    if (clients.local_cache) banks_.push_back({*clients.local_cache});
    for (const HotKeys::Rule& rule : hot_keys.rules()) {
      if (rule.remedy.effect == Effect::local_cache)
        banks_.push_back({{.ttl = rule.remedy.local_ttl}, &rule});
    }
  }

  std::vector<Bank>& banks() { return banks_; }

  /// Frees the caches of the clients that have stopped. The list only ever grows.
  void free(std::span<const std::uint32_t> stopped) {
    for (const std::uint32_t client : stopped.subspan(std::exchange(freed_, stopped.size()))) {
      for (Bank& bank : banks_) {
        if (client < bank.stores.size()) bank.stores[client].reset();
      }
    }
  }

  /// Returns the bank that takes this key, or null if none does.
  Bank* bank_for(Key key, WorkloadId workload) {
    const auto bank =
        std::ranges::find(banks_, hot_keys_.find(Effect::local_cache, key, workload), &Bank::rule);
    return bank == banks_.end() ? nullptr : &*bank;
  }
  Store* store_for(const Request& request) {
    Bank* bank = bank_for(request.key, request.workload);
    return bank != nullptr && !request.skips_cache ? &bank->of(request.client) : nullptr;
  }

 private:
  const HotKeys& hot_keys_;
  std::vector<Bank> banks_;
  std::size_t freed_ = 0;
};

}  // namespace stampede
