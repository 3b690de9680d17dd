#pragma once

#include <array>
#include <memory>
#include <vector>

#include "base/key_index.hpp"

namespace stampede {

/// An array that grows by whole blocks, so that its elements never move and growth copies nothing.
template <class Record>
class Blocks {
 public:
  Record& operator[](Slot slot) { return (*blocks_[slot / kBlock])[slot % kBlock]; }
  const Record& operator[](Slot slot) const { return (*blocks_[slot / kBlock])[slot % kBlock]; }

  /// Makes sure that the slot exists.
  void reach(Slot slot) {
    while (blocks_.size() <= slot / kBlock) blocks_.push_back(std::make_unique<Block>());
  }

 private:
  static constexpr Slot kBlock = 1024;
  using Block = std::array<Record, kBlock>;

  std::vector<std::unique_ptr<Block>> blocks_;
};

/// Records that are reused, so that a run in its steady state allocates nothing.
template <class Record>
class Pool {
 public:
  Record& operator[](Slot slot) { return records_[slot]; }
  const Record& operator[](Slot slot) const { return records_[slot]; }

  /// A record that is not in use. It holds whatever its last user left in it.
  Slot acquire() {
    if (spare_.empty()) [[unlikely]]
      return make();
    const Slot slot = spare_.back();
    spare_.pop_back();
    return slot;
  }

  void release(Slot slot) { spare_.push_back(slot); }

 private:
  [[gnu::noinline]] Slot make() {
    records_.reach(made_);
    return made_++;
  }

  Blocks<Record> records_;
  std::vector<Slot> spare_;
  Slot made_ = 0;
};

}  // namespace stampede
