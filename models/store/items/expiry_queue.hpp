#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "models/store/items/item_table.hpp"

namespace stampede {

/// Finds the items of a table that have expired, without keeping them all in order.
///
/// Every item that expires before a horizon has an entry in a small heap. When the horizon has passed, one
/// sweep of the table makes the heap again. So most stores cost one comparison, and an expiry a few steps.
class ExpiryQueue {
 public:
  explicit ExpiryQueue(const ItemTable& items) : items_(items) {}

  /// Call this whenever an item gets a new expiry time.
  void note(Slot slot) {
    if (items_[slot].expires < horizon_) push(slot);
  }

  bool has_any_by(Time time) const {
    return horizon_ <= time || (!soonest_.empty() && soonest_.front().first <= time);
  }

  /// Calls `remove`, which must take the item out of the table, for each item that expires by this time.
  [[gnu::noinline]] void remove_expired(Time time, const std::function<void(Slot)>& remove) {
    if (horizon_ <= time) {
      soonest_.clear();
      horizon_ = kNever;
      items_.for_each([&](Slot slot) { items_[slot].expires <= time ? remove(slot) : note(slot); });
    }
    while (has_any_by(time)) {
      std::ranges::pop_heap(soonest_, std::greater<>());
      const auto [expires, slot] = soonest_.back();
      soonest_.pop_back();
      if (items_[slot].expires == expires) remove(slot);  // Otherwise it was replaced or removed since.
    }
  }

 private:
  [[gnu::noinline]] void push(Slot slot) {
    soonest_.emplace_back(items_[slot].expires, slot);
    std::ranges::push_heap(soonest_, std::greater<>());
    if (soonest_.size() < items_.size() / 8 + 16) return;
    const auto middle = soonest_.begin() + std::ssize(soonest_) / 2;
    std::ranges::nth_element(soonest_, middle);
    horizon_ = middle->first;
    soonest_.erase(middle, soonest_.end());
    std::ranges::make_heap(soonest_, std::greater<>());
  }

  const ItemTable& items_;
  Time horizon_ = kNever;
  std::vector<std::pair<Time, Slot>> soonest_;
};

}  // namespace stampede
