#pragma once

#include <algorithm>

#include "models/store/eviction/eviction.hpp"

namespace stampede {

/// New items pass through a small queue, and only those used twice there reach the main one. A ghost queue
/// remembers the keys that did not, and lets them straight in next time (Yang and others, SOSP 2023).
class S3Fifo final : public Eviction {
 public:
  S3Fifo(ItemTable& items, std::uint64_t capacity)
      : items_(items), small_(items), main_(items), ghost_queue_(ghosts_) {
    resize(capacity);
  }

  void resize(std::uint64_t capacity) override {
    main_share_ = capacity - capacity / 10;
    ghost_share_ = capacity - (capacity + 9) / 10;
    ghosts_.allow(ghost_share_ + 1);
    while (ghost_weight_ > ghost_share_) forget(ghost_queue_.oldest());
  }

  void expect(Key key) override {
    const Slot ghost = ghosts_.find(key);
    expected_a_ghost_ = ghost != kNoSlot;
    if (expected_a_ghost_) forget(ghost);
  }

  void inserted(Slot slot, std::uint32_t weight) override {
    marks_[slot] = {.weight = weight};
    expected_a_ghost_ ? promote(slot) : small_.push(slot);
  }

  void used(Slot slot) override {
    marks_[slot].uses = std::min<std::uint8_t>(marks_[slot].uses + 1, kMostUses);
  }

  Slot victim() override {
    if (main_weight_ <= main_share_) {
      if (const Slot slot = victim_in_small(); slot != kNoSlot) return slot;
    }
    for (; marks_[main_.oldest()].uses > 0; main_.renew(main_.oldest())) --marks_[main_.oldest()].uses;
    return main_.oldest();
  }

  void removed(Slot slot) override {
    if (!marks_[slot].is_in_main) return small_.remove(slot);
    main_.remove(slot);
    main_weight_ -= marks_[slot].weight;
  }

 private:
  static constexpr std::uint8_t kUsesToPromote = 2;
  static constexpr std::uint8_t kMostUses = 3;

  struct Mark {
    std::uint32_t weight = 0;
    std::uint8_t uses = 0;
    bool is_in_main = false;
  };

  Slot victim_in_small() {
    while (!small_.empty()) {
      const Slot slot = small_.oldest();
      if (marks_[slot].uses < kUsesToPromote) {
        remember(items_[slot].key, marks_[slot].weight);
        return slot;
      }
      small_.remove(slot);
      promote(slot);
    }
    return kNoSlot;
  }

  void promote(Slot slot) {
    main_.push(slot);
    marks_[slot].uses = 0;
    marks_[slot].is_in_main = true;
    main_weight_ += marks_[slot].weight;
  }

  void remember(Key key, std::uint32_t weight) {
    const Slot ghost = ghosts_.add(key);
    ghost_queue_.push(ghost);
    ghost_weight_ += ghost_weights_[ghost] = weight;
    while (ghost_weight_ > ghost_share_) forget(ghost_queue_.oldest());
  }

  void forget(Slot ghost) {
    ghost_weight_ -= ghost_weights_[ghost];
    ghost_queue_.remove(ghost);
    ghosts_.remove(ghost);
  }

  ItemTable& items_;
  ItemList small_;
  ItemList main_;
  ItemColumn<Mark> marks_;
  std::uint64_t main_share_ = 0;
  std::uint64_t main_weight_ = 0;

  std::uint64_t ghost_share_ = 0;
  std::uint64_t ghost_weight_ = 0;
  ItemTable ghosts_{0};
  ItemList ghost_queue_;
  ItemColumn<std::uint32_t> ghost_weights_;
  bool expected_a_ghost_ = false;
};

}  // namespace stampede
