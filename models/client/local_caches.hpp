#pragma once

#include <memory>
#include <vector>

#include "models/hot_keys/hot_keys.hpp"

namespace stampede {

/// The caches inside the clients: one in each for `clients.local_cache`, and one more for each remedy that
/// caches locally. They learn of no write but their own client's.
class LocalCaches {
 public:
  /// The same cache in every client.
  struct Bank {
    LocalCacheOptions options;
    /// Null for `clients.local_cache`.
    const HotKeys::Rule* rule = nullptr;
    std::vector<std::unique_ptr<Store>> stores;

    Store& of(std::uint32_t client);
  };

  LocalCaches(World& world, const HotKeys& hot_keys);

  bool empty() const { return banks_.empty(); }
  std::vector<Bank>& banks() { return banks_; }
  /// The one that takes this key, if any does.
  Bank* bank_for(Key key, WorkloadId workload);

  /// Whether the request's client has its key. If so, the request gets the value.
  bool serve(const Request& request);
  void keep(const Request& request);
  void forget(const Request& request);

 private:
  World& world_;
  const HotKeys& hot_keys_;
  std::vector<Bank> banks_;
};

}  // namespace stampede
