#pragma once

#include <algorithm>
#include <vector>

#include "models/analytic/lfu_life.hpp"
#include "models/store/eviction/eviction.hpp"
#include "sim/random.hpp"

namespace stampede {

/// Works like Redis's `allkeys-lfu` with its default settings (evict.c). Each item has a logarithmic count of
/// its uses, which falls by one a minute while it is not used. An eviction samples a few items into a pool of
/// candidates, and takes the one with the lowest count.
class Lfu final : public Eviction {
 public:
  Lfu(ItemTable& /*items*/, std::uint64_t /*capacity*/) {}

  void note_time(Time now) override {
    minute_ = static_cast<std::int32_t>(std::chrono::floor<std::chrono::minutes>(now).count());
  }

  void inserted(Slot slot, std::uint32_t /*weight*/) override {
    usage_[slot] = {static_cast<std::uint32_t>(slots_.size()), minute_, kLfuFirstCount};
    slots_.push_back(slot);
  }

  void used(Slot slot) override {
    int count = count_of(slot);
    if (count < kHighestCount && random_.below(lfu_uses_per_step(count)) == 0) ++count;
    usage_[slot] = {usage_[slot].place, minute_, count};
  }

  Slot victim() override {
    for (int i = 0; i < kLfuSamples; ++i) {
      const Slot slot = slots_[random_.below(slots_.size())];
      const Candidate candidate{count_of(slot), slot};
      if (std::ranges::count(pool_, slot, &Candidate::slot) > 0) continue;
      pool_.insert(std::ranges::upper_bound(pool_, candidate.count, {}, &Candidate::count), candidate);
      if (pool_.size() > kPoolSize) pool_.pop_back();
    }
    return pool_.front().slot;
  }

  void removed(Slot slot) override {
    std::erase_if(pool_, [&](const Candidate& candidate) { return candidate.slot == slot; });
    const std::uint32_t place = usage_[slot].place;
    usage_[slots_[place] = slots_.back()].place = place;
    slots_.pop_back();
  }

 private:
  static constexpr int kHighestCount = 255;
  static constexpr std::size_t kPoolSize = 16;

  struct Usage {
    /// This is the item's index in `slots_`.
    std::uint32_t place = 0;
    std::int32_t minute = 0;
    int count = 0;
  };
  /// As in Redis, a candidate keeps the count that it had when it was sampled.
  struct Candidate {
    int count;
    Slot slot;
  };

  int count_of(Slot slot) { return std::max(usage_[slot].count - (minute_ - usage_[slot].minute), 0); }

  std::vector<Slot> slots_;
  ItemColumn<Usage> usage_;
  /// The candidates rise in count.
  std::vector<Candidate> pool_;
  std::int32_t minute_ = 0;
  Random random_{1};
};

}  // namespace stampede
