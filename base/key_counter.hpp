#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/mix.hpp"

namespace stampede {

/// Counts that come and go quickly, by 64-bit key. It is a table with linear probing, kept sparse while it is
/// small so that a key is nearly always in the first place tried.
class KeyCounter {
 public:
  /// Returns the count as it was.
  std::uint64_t increment(std::uint64_t key) {
    if (size_ >= room_) [[unlikely]]
      grow();
    Entry& entry = entries_[seek(key)];
    entry.key = key;
    size_ += entry.count == 0 ? 1 : 0;
    return entry.count++;
  }

  /// The count must be above 0.
  void decrement(std::uint64_t key) {
    std::size_t hole = seek(key);
    if (--entries_[hole].count > 0) return;
    --size_;
    // Entries that had probed past the hole move back into it (Knuth's algorithm R).
    for (std::size_t at = (hole + 1) & mask_; entries_[at].count != 0; at = (at + 1) & mask_) {
      if (((at - home(entries_[at].key)) & mask_) < ((at - hole) & mask_)) continue;
      entries_[hole] = std::exchange(entries_[at], {});
      hole = at;
    }
  }

 private:
  struct Entry {
    std::uint64_t key = 0;
    std::uint64_t count = 0;
  };

  std::size_t home(std::uint64_t key) const { return spread_over(key * kGoldenRatio, mask_ + 1); }

  std::size_t seek(std::uint64_t key) const {
    std::size_t at = home(key);
    while (entries_[at].count != 0 && entries_[at].key != key) at = (at + 1) & mask_;
    return at;
  }

  [[gnu::noinline]] void grow() {
    constexpr std::size_t kSmall = 1 << 13;
    const std::vector<Entry> old =
        std::exchange(entries_, std::vector<Entry>(entries_.empty() ? 256 : 2 * entries_.size()));
    mask_ = entries_.size() - 1;
    room_ = entries_.size() < kSmall ? entries_.size() / 12 : entries_.size() / 3 * 2;
    for (const Entry& entry : old) {
      if (entry.count != 0) entries_[seek(entry.key)] = entry;
    }
  }

  std::vector<Entry> entries_;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

}  // namespace stampede
