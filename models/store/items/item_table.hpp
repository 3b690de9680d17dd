#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <utility>

#include "base/key_index.hpp"
#include "base/large_vector.hpp"
#include "base/prefetch.hpp"
#include "base/units.hpp"
#include "workloads/keys/key.hpp"

namespace stampede {

struct alignas(32) Item {
  Key key;
  /// The value is the one that the database held at this time.
  Time as_of{};
  Time expires{};
  Slot older = kNoSlot;
  Slot newer = kNoSlot;
};

/// Items in one flat array, found by key. Each can be on one `ItemList`.
class ItemTable {
 public:
  /// The table never holds more than `most` items, and so never makes room for more.
  explicit ItemTable(std::uint64_t most) : most_(most) {}

  Item& operator[](Slot slot) { return items_[slot]; }
  const Item& operator[](Slot slot) const { return items_[slot]; }
  std::size_t size() const { return size_; }
  void allow(std::uint64_t most) { most_ = std::max(most_, most); }
  bool is_out_of_room() const { return size_ >= index_.room(); }

  Slot find(Key key) const {
    return index_.find(key.bits(), [this](Slot slot) { return items_[slot].key.bits(); });
  }
  /// A search waits on memory twice, for the index and then for the item. This begins the first wait.
  void prefetch_index(Key key) const { index_.prefetch(key.bits()); }
  /// Begins the second wait. Returns the slot that most likely holds the key, or slot 0 if none does.
  Slot prefetch_item(Key key) const {
    const Slot guess = index_.guess(key.bits());
    prefetch(items_.data() + guess);
    return guess;
  }

  /// Using an item changes its two neighbours on its list, so this fetches them ahead.
  void prefetch_neighbours(Slot slot) const {
    prefetch(items_.data() + items_[slot].older);
    prefetch(items_.data() + items_[slot].newer);
  }

  /// The key must be absent.
  Slot add(Key key) {
    if (is_out_of_room()) reserve(std::max<std::size_t>(16, 2 * size_));
    const Slot slot = unused_ == kNoSlot ? add_blank() : std::exchange(unused_, items_[unused_].newer);
    items_[slot] = {.key = key};
    index_.insert(key.bits(), slot);
    ++size_;
    return slot;
  }

  void remove(Slot slot) {
    index_.erase(items_[slot].key.bits(), slot);
    items_[slot].expires = kBlank;
    items_[slot].newer = std::exchange(unused_, slot);
    --size_;
  }

  /// Adds a slot that the table never counts, finds or visits, and that is linked to itself. All of these
  /// must come before the first item.
  Slot add_spare() {
    assert(items_.size() == spares_);
    ++spares_;
    const Slot slot = add_blank();
    items_[slot].older = items_[slot].newer = slot;
    return slot;
  }

  [[gnu::noinline]] void reserve(std::size_t count) {
    count = std::min<std::uint64_t>(count, most_);
    if (count <= index_.room()) return;
    index_.reset(count);
    items_.reserve(index_.room() + spares_);
    for_each([this](Slot slot) { index_.insert(items_[slot].key.bits(), slot); });
  }

  /// `visit` may remove the item that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    for (Slot slot = spares_; slot < items_.size(); ++slot) {
      if (items_[slot].expires != kBlank) visit(slot);
    }
  }

 private:
  static constexpr Time kBlank = Time::min();

  Slot add_blank() {
    items_.push_back({.expires = kBlank});
    return static_cast<Slot>(items_.size() - 1);
  }

  LargeVector<Item> items_;
  KeyIndex index_;
  Slot spares_ = 0;
  Slot unused_ = kNoSlot;
  std::size_t size_ = 0;
  std::uint64_t most_;
};

/// A queue of a table's items, linked in a circle through a blank one so that no step has a special case.
class ItemList {
 public:
  explicit ItemList(ItemTable& items) : items_(items), head_(items.add_spare()) {}

  bool empty() const { return oldest() == head_; }
  Slot oldest() const { return items_[head_].newer; }
  /// Returns the oldest item, and fetches ahead what the removal of the next oldest will need.
  Slot oldest_of_several() const {
    const Item& next = items_[items_[oldest()].newer];
    items_.prefetch_index(next.key);
    prefetch(&items_[next.newer]);
    return oldest();
  }
  /// Returns the next newer item, or `kNoSlot` after the newest.
  Slot after(Slot slot) const { return items_[slot].newer == head_ ? kNoSlot : items_[slot].newer; }

  void push(Slot slot) {
    const Slot newest = std::exchange(items_[head_].older, slot);
    items_[newest].newer = slot;
    items_[slot].older = newest;
    items_[slot].newer = head_;
  }

  void remove(Slot slot) {
    const Item& item = items_[slot];
    items_[item.older].newer = item.newer;
    items_[item.newer].older = item.older;
  }

  void renew(Slot slot) {
    remove(slot);
    push(slot);
  }

 private:
  ItemTable& items_;
  Slot head_;
};

/// One more field of each item. It is kept apart so that only the caches that need it pay for it.
template <class Value>
class ItemColumn {
 public:
  Value& operator[](Slot slot) {
    if (slot >= values_.size()) values_.resize(std::size_t{slot} + 1);
    return values_[slot];
  }
  Value get(Slot slot) const { return slot < values_.size() ? values_[slot] : Value{}; }

 private:
  LargeVector<Value> values_;
};

}  // namespace stampede
