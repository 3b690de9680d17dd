#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <memory>
#include <utility>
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
    if (slot >= size_) [[unlikely]]
      grow(slot);
  }

 private:
  static constexpr Slot kBlock = 1024;
  using Block = std::array<Record, kBlock>;

  [[gnu::noinline]] void grow(Slot slot) {
    for (; size_ <= slot; size_ += kBlock) blocks_.push_back(std::make_unique<Block>());
  }

  std::vector<std::unique_ptr<Block>> blocks_;
  std::size_t size_ = 0;
};

/// One more field for the records of a pool, kept by the only part that needs it. A slot holds whatever was
/// last written to it, or at first `Value{}`.
template <class Value>
class Column {
 public:
  Value& operator[](Slot slot) {
    values_.reach(slot);
    return values_[slot];
  }

 private:
  Blocks<Value> values_;
};

/// Records that are reused, so that a run in its steady state allocates nothing.
template <class Record>
class Pool {
 public:
  Record& operator[](Slot slot) { return records_[slot]; }
  const Record& operator[](Slot slot) const { return records_[slot]; }

  /// Returns a record that is not in use. It holds whatever its last user left in it.
  Slot acquire() {
    if (spare_.empty()) [[unlikely]]
      return make();
    const Slot slot = spare_.back();
    spare_.pop_back();
    return slot;
  }

  void release(Slot slot) {
    assert(slot < made_ && spare_.size() < made_);
    spare_.push_back(slot);
  }

 private:
  [[gnu::noinline]] Slot make() {
    records_.reach(made_);
    return made_++;
  }

  Blocks<Record> records_;
  std::vector<Slot> spare_;
  Slot made_ = 0;
};

/// A pool of records that know their own slot, as their field `id`. An unused record keeps the next unused
/// slot there instead, so that releasing millions of them takes no further memory.
template <class Record>
class NumberedPool {
 public:
  Record& operator[](Slot slot) { return records_[slot]; }
  /// Returns the number of records in use.
  std::size_t size() const { return size_; }

  /// Returns whether the record is in use.
  bool holds(const Record& record) const { return record.id < made_ && &records_[record.id] == &record; }

  Record& add(const Record& like) {
    if (unused_ == kNoSlot) [[unlikely]]
      make();
    const Slot slot = unused_;
    Record& record = records_[slot];
    unused_ = record.id;
    record = like;
    record.id = slot;
    ++size_;
    return record;
  }

  void remove(Record& record) {
    assert(holds(record));
    std::swap(record.id, unused_);
    --size_;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (Slot slot = 0; slot < made_; ++slot) {
      if (records_[slot].id == slot) visit(records_[slot]);
    }
  }

 private:
  [[gnu::noinline]] void make() {
    records_.reach(made_);
    records_[made_].id = kNoSlot;
    unused_ = made_++;
  }

  Blocks<Record> records_;
  Slot unused_ = kNoSlot;
  Slot made_ = 0;
  std::size_t size_ = 0;
};

}  // namespace stampede
