#include "models/store/store.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <utility>

namespace stampede {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

std::uint64_t rounded_count(double estimate) { return std::llround(std::clamp(estimate, 0.0, 0x1p62)); }

}  // namespace

Store::Store(const StoreOptions& options)
    : options_(options),
      capacity_(options.capacity ? options.capacity->amount : kUnlimited),
      is_in_bytes_(options.capacity && options.capacity->is_bytes),
      items_(capacity_),
      eviction_(options.eviction->build(items_, capacity_)),
      preview_(items_.add_spare()) {}

[[gnu::flatten, gnu::noinline]] void Store::put(Key key, const Value& value, Time now) {
  const std::uint32_t weight = weight_of(value.size);
  if (untouched_) untouched_->reclaim(now);
  if (options_.max_item_size && value.size > *options_.max_item_size) return erase(key);
  if (lru_ == nullptr) {
    eviction_->note_time(now);
    if (is_refused(weight, now)) return;
  }
  Slot slot = items_.find(key);
  if (slot == kNoSlot && untouched_ && take_untouched(key) && weight > capacity_) untouched_->forget(key);
  if (slot != kNoSlot && weight_of(sizes_.get(slot)) != weight) remove(std::exchange(slot, kNoSlot));
  if (weight > capacity_) return;
  if (slot == kNoSlot) {
    reclaim_for(weight, now);
    slot = insert(key, weight);
  } else {
    count_expiry(items_[slot].expires, -1);
    use(slot);
  }
  set_value(slot, value);
  note_expiry(slot);
}

/// Redis refuses a store while it is full, even one that would replace a value.
bool Store::is_refused(std::uint32_t weight, Time now) {
  if (options_.eviction->evicts) return false;
  reclaim_for(weight, now);
  return weight_ + weight > capacity_;
}

void Store::set_value(Slot slot, const Value& value) {
  items_[slot].as_of = value.as_of;
  items_[slot].expires = value.expires;
  if (options_.keeps_sizes || is_in_bytes_) sizes_[slot] = value.size;
  if (options_.keeps_query_times) query_times_[slot] = value.query_time;
}

Slot Store::insert(Key key, std::uint32_t weight) {
  Slot slot = kNoSlot;
  with_eviction([&](auto& policy) {
    policy.expect(key);
    if (untouched_) evict_untouched(weight);
    while (weight_ + weight > capacity_) remove(policy.victim());
    slot = items_.add(key);
    policy.inserted(slot, weight);
  });
  weight_ += weight;
  return slot;
}

[[gnu::noinline]] void Store::erase(Key key) {
  if (const Slot slot = items_.find(key); slot != kNoSlot) return remove(slot);
  if (untouched_ && take_untouched(key)) untouched_->forget(key);
}

void Store::resize(const std::optional<Capacity>& capacity, Time now) {
  assert(is_in_bytes_ == (capacity && capacity->is_bytes));
  options_.capacity = capacity;
  if (const std::uint64_t amount = capacity ? capacity->amount : kUnlimited;
      std::exchange(capacity_, amount) == amount)
    return;
  items_.allow(capacity_);
  eviction_->resize(capacity_);
  reclaim_for(0, now);
  if (untouched_) untouched_->reclaim(now);
  if (untouched_) evict_untouched(0);
  while (options_.eviction->evicts && weight_ > capacity_) remove(eviction_->victim());
}

void Store::set_expiry(Slot slot, Time expires) {
  if (slot == preview_) slot = list_previewed();
  eviction_->used(slot);
  count_expiry(std::exchange(items_[slot].expires, expires), -1);
  note_expiry(slot);
}

void Store::erase_share(double share, Random random) {
  const RandomLoss loss{share, Stream(random(), "loss")};
  if (untouched_) untouched_->lose(loss);
  items_.for_each([&](Slot slot) {
    if (loss.is_lost(items_[slot].key)) remove(slot);
  });
}

void Store::remove(Slot slot) {
  // A listed item hides the item that its key had at 0 s, which must not come back now.
  if (untouched_ && untouched_->find(items_[slot].key)) untouched_->forget(items_[slot].key);
  weight_ -= weight_of(sizes_.get(slot));
  count_expiry(items_[slot].expires, -1);
  with_eviction([&](auto& policy) { policy.removed(slot); });
  items_.remove(slot);
}

/// Expired items stay until their room is needed, in the cache or in memory, because no result depends on
/// them.
void Store::reclaim_for(std::uint32_t weight, Time now) {
  const bool needs_room = untouched_ || weight_ + weight > capacity_ || items_.is_out_of_room();
  if (needs_room && expiries_.has_any_by(now - options_.grace))
    expiries_.remove_expired(now - options_.grace, [this](Slot slot) { remove(slot); });
}

void Store::note_expiry(Slot slot) {
  expiries_.note(slot);
  count_expiry(items_[slot].expires, 1);
}

void Store::count_expiry(Time expires, int change) {
  const Time gone = expires + options_.grace;
  if (gone <= options_.count_until) count_departure(gone, change);
}

[[gnu::noinline]] void Store::count_departure(Time gone, int change) {
  (gone <= counted_at_ ? expired_ : expiring_[(gone - Duration(1)) / options_.count_every]) += change;
}

std::size_t Store::live_items(Time now) {
  const std::uint64_t count = (now - Duration(1)) / options_.count_every;
  if (const std::int64_t* due = expiring_.find(count)) expired_ += *due;
  expiring_.erase(count);
  counted_at_ = now;
  return items_.size() - expired_ + (untouched_ ? rounded_count(untouched_->live_items(now)) : 0);
}

std::size_t Store::size() const {
  return items_.size() + (untouched_ ? rounded_count(untouched_->size()) : 0);
}

std::uint64_t Store::weight() const {
  return weight_ + (untouched_ ? rounded_count(untouched_->weight()) : 0);
}

void Store::start_with(UntouchedItems untouched) {
  assert(size() == 0 && options_.eviction->keeps_most_recent);
  untouched_ = std::make_shared<UntouchedItems>(std::move(untouched));
  keeps_order_ = !untouched_->has_lasting();
  evict_untouched(0);
}

[[gnu::noinline]] Slot Store::find_untouched(Key key) {
  const auto found = untouched_->find(key);
  if (!found || weight_of(found->value.size) > capacity_) return kNoSlot;
  if (found->value.expires + options_.grace <= untouched_->reclaimed_at()) return kNoSlot;
  items_[preview_].key = key;
  set_value(preview_, found->value);
  previewed_age_ = found->age;
  return preview_;
}

[[gnu::noinline]] void Store::use_previewed() {
  if (!untouched_->had_lasting(items_[preview_].key)) list_previewed();
}

[[gnu::noinline]] Slot Store::list_previewed() {
  const Key key = items_[preview_].key;
  const Value previewed = value(preview_);
  assert(untouched_ && items_.find(key) == kNoSlot);
  untouched_->take(previewed_age_, weight_of(previewed.size));
  const Slot slot = insert(key, weight_of(previewed.size));
  set_value(slot, previewed);
  note_expiry(slot);
  return slot;
}

[[gnu::noinline]] bool Store::take_untouched(Key key) {
  if (untouched_->had_lasting(key) && untouched_->has_kept(key) &&
      untouched_->reclaimed_at() < lasting_until()) {
    const InitialItems::Found item = untouched_->source().sure_item(key);
    untouched_->take(item.age, weight_of(item.value.size));
    return true;
  }
  if (find_untouched(key) == kNoSlot) return false;
  untouched_->take(previewed_age_, weight_of(sizes_.get(preview_)));
  return true;
}

/// No listed item is evicted while any untouched one is left.
[[gnu::noinline]] void Store::evict_untouched(std::uint32_t room_wanted) {
  const double needed = static_cast<double>(weight_ + room_wanted) - static_cast<double>(capacity_);
  const double excess = needed > 0 ? std::numeric_limits<double>::infinity() : needed + untouched_->weight();
  if (excess > 0) untouched_->evict(excess);
  if (untouched_->empty()) untouched_.reset();
}

void Store::receive(InitialItems& migration, std::size_t home, const UntouchedItems::Consignment& items,
                    std::array<double, 2> ages) {
  if (!untouched_) untouched_ = std::make_shared<UntouchedItems>();
  untouched_->receive(migration, home, items, ages);
  evict_untouched(0);
}

}  // namespace stampede
