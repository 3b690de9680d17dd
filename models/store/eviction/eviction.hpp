#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/options.hpp"
#include "models/store/items/item_table.hpp"

namespace stampede {

/// Decides which item leaves a full cache. An item's weight is 1, or its bytes if capacity is in bytes.
class Eviction {
 public:
  virtual ~Eviction() = default;

  /// This is called before each store.
  virtual void note_time(Time /*now*/) {}
  /// This is called when a key is about to be inserted, before room is made for it.
  virtual void expect(Key /*key*/) {}
  virtual void inserted(Slot slot, std::uint32_t weight) = 0;
  virtual void used(Slot slot) = 0;
  /// Returns the item to evict. The store then calls `removed` for it.
  virtual Slot victim() = 0;
  virtual void removed(Slot slot) = 0;
  virtual void resize(std::uint64_t /*capacity*/) {}
};

/// A row of the table of eviction policies.
struct EvictionKind {
  std::string_view name;
  std::unique_ptr<Eviction> (*build)(ItemTable& items, std::uint64_t capacity);
  /// This is true if the steady state holds the keys used last, so that a warm start can sample it and
  /// need not replay.
  bool keeps_most_recent = false;
  /// If this is false, a full cache refuses stores.
  bool evicts = true;
  /// A policy that counts uses by the clock needs this long to settle, however many requests come in it.
  Duration settling_time{};
  std::vector<OptionSpec> options;
};

std::span<const EvictionKind> eviction_kinds();

template <class Rule>
std::unique_ptr<Eviction> build_eviction(ItemTable& items, std::uint64_t capacity) {
  return std::make_unique<Rule>(items, capacity);
}

}  // namespace stampede
