#pragma once

#include <utility>

#include "models/cache/eviction/fifo.hpp"

namespace stampede {

/// Like a clock, but the hand moves and the items stay where they are (Zhang and others, NSDI 2024).
class Sieve final : public Fifo {
 public:
  using Fifo::Fifo;

  void inserted(Slot slot, std::uint32_t weight) override {
    Fifo::inserted(slot, weight);
    was_used_[slot] = 0;
  }

  void used(Slot slot) override { was_used_[slot] = 1; }

  Slot victim() override {
    for (;; hand_ = queue_.after(hand_)) {
      if (hand_ == kNoSlot) hand_ = queue_.oldest();
      if (std::exchange(was_used_[hand_], 0) == 0) return hand_;
    }
  }

  void removed(Slot slot) override {
    if (slot == hand_) hand_ = queue_.after(slot);
    Fifo::removed(slot);
  }

 private:
  ItemColumn<std::uint8_t> was_used_;
  Slot hand_ = kNoSlot;
};

}  // namespace stampede
