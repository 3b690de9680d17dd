#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "models/store/capacity.hpp"
#include "models/store/eviction/lru.hpp"
#include "models/store/items/expiry_queue.hpp"
#include "models/store/items/item_table.hpp"
#include "models/store/items/untouched_items.hpp"

namespace stampede {

struct StoreOptions {
  std::optional<Capacity> capacity;
  const EvictionKind* eviction = eviction_kinds().data();
  std::optional<Bytes> max_item_size;
  Duration grace{};
  bool keeps_sizes = false;
  bool keeps_query_times = false;
  /// `live_items` is asked at each multiple of `count_every`, and at `count_until`, which is the last time.
  Duration count_every = kNever;
  Time count_until{};
};

/// The items of one cache. One that has expired gives up its room before any other is evicted, as Redis and
/// memcached both reclaim expired items unasked.
///
/// After a lazy warm start most items are *untouched*: they take room and can be found, but have no entry in
/// the table. Such an item becomes a *listed* one when it is first used, unless it is a lasting one. Callers
/// see no difference.
class Store {
 public:
  explicit Store(const StoreOptions& options);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  /// Returns `kNoSlot` if the key is absent or past its grace. This does not count as a use. The slot can be
  /// read until the next `find`, `put` or `erase`, and used once.
  Slot find(Key key, Time now) {
    const Slot slot = peek(key);
    if (slot == kNoSlot || now < items_[slot].expires + options_.grace) return slot;
    if (slot != preview_) remove(slot);
    return kNoSlot;
  }
  /// Begins to fetch the key's item. Returns a guess for `confirm`, or 0 if the key is most likely absent.
  Slot guess(Key key) const {
    const Slot listed = items_.prefetch_item(key);
    return untouched_ && listed == 0 ? preview_ : listed;
  }
  /// Works like `find`, but also returns an item that has expired. If the guess is right, it needs no search.
  Slot confirm(Slot guess, Key key) {
    return guess != preview_ && items_[guess].key == key ? guess : peek_again(key);
  }
  void use(Slot slot) {
    if (slot == preview_) return use_previewed();
    if (keeps_order_) with_eviction([&](auto& policy) { policy.used(slot); });
  }
  /// Begins to fetch what `use` will need.
  void prefetch_use(Slot slot) const {
    if (keeps_order_) items_.prefetch_neighbours(slot);
  }
  /// Together these say that a read would hit an item that is unexpired until `lasting_until`, and would
  /// change nothing. The first takes what `guess` returned, and can be asked ahead of the time.
  bool had_lasting(Slot guess, Key key) const { return guess == preview_ && untouched_->had_lasting(key); }
  bool keeps_lasting(Key key) const {
    return untouched_ && untouched_->has_kept(key) && items_.find(key) == kNoSlot;
  }
  Time lasting_until() const { return untouched_->lasting_until(); }
  Value value(Slot slot) const {
    return {items_[slot].as_of, items_[slot].expires, sizes_.get(slot), query_times_.get(slot)};
  }

  /// A value that is larger than `max_item_size` or the whole cache only takes the old one out.
  void put(Key key, const Value& value, Time now);
  void erase(Key key);
  /// The capacity must be in the same unit as before.
  void resize(const std::optional<Capacity>& capacity, Time now);
  /// Erases this share of the items, chosen at random.
  void erase_share(double share, Random random);
  /// The slot must come straight from `find`. This counts as a use.
  void set_expiry(Slot slot, Time expires);

  /// Gives an empty store its items without listing them. It must evict by LRU.
  void start_with(UntouchedItems untouched);
  /// Makes room in memory for this many listed items at once.
  void reserve(std::size_t count) { items_.reserve(count); }
  bool lists(Key key) const { return items_.find(key) != kNoSlot; }
  /// Returns the listed items.
  const ItemTable& items() const { return items_; }

  const StoreOptions& options() const { return options_; }
  /// These return the number of items that have not been reclaimed, and how much of the capacity they take.
  std::size_t size() const;
  std::uint64_t weight() const;
  /// Returns the items that a read could still find.
  std::size_t live_items(Time now);

  template <class Visit>
  void for_each_listed_key(Visit visit) const {
    items_.for_each([&](Slot slot) { visit(items_[slot].key); });
  }
  /// Returns null if every item is listed.
  const std::shared_ptr<UntouchedItems>& untouched() const { return untouched_; }
  /// Takes in another store's untouched items, as `UntouchedItems::receive` does, and evicts to make room.
  void receive(InitialItems& migration, std::size_t home, const UntouchedItems::Consignment& items,
               std::array<double, 2> ages);

 private:
  /// LRU is by far the commonest policy, so it is called directly and can be inlined.
  template <class Use>
  void with_eviction(Use use) {
    lru_ != nullptr ? use(*lru_) : use(*eviction_);
  }
  Slot peek(Key key) {
    const Slot slot = items_.find(key);
    return slot == kNoSlot && untouched_ ? find_untouched(key) : slot;
  }
  [[gnu::noinline]] Slot peek_again(Key key) { return peek(key); }
  std::uint32_t weight_of(std::uint32_t size) const { return is_in_bytes_ ? size : 1; }
  bool is_refused(std::uint32_t weight, Time now);
  Slot insert(Key key, std::uint32_t weight);
  void set_value(Slot slot, const Value& value);
  void remove(Slot slot);
  void reclaim_for(std::uint32_t weight, Time now);
  void note_expiry(Slot slot);
  void count_expiry(Time expires, int change);
  void count_departure(Time gone, int change);

  Slot find_untouched(Key key);
  void use_previewed();
  Slot list_previewed();
  /// Returns whether the key had an untouched item.
  bool take_untouched(Key key);
  void evict_untouched(std::uint32_t room_wanted);

  StoreOptions options_;
  std::uint64_t capacity_;
  bool is_in_bytes_;
  /// No listed item is evicted before the lasting ones are, so their order matters only if there are none.
  bool keeps_order_ = true;
  /// This is the weight of the listed items.
  std::uint64_t weight_ = 0;
  ItemTable items_;
  ExpiryQueue expiries_{items_};
  std::unique_ptr<Eviction> eviction_;
  Lru* lru_ = dynamic_cast<Lru*>(eviction_.get());
  /// This is the slot in which `find` shows an untouched item. It is in no index and on no list.
  Slot preview_;
  double previewed_age_ = 0;
  std::shared_ptr<UntouchedItems> untouched_;
  ItemColumn<std::uint32_t> sizes_;
  ItemColumn<RoughDuration> query_times_;

  // These say how many listed items will be gone by each count, so that counting need not look at them.
  KeyMap<std::int64_t> expiring_;
  std::int64_t expired_ = 0;
  Time counted_at_{};
};

}  // namespace stampede
