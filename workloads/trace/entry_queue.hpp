#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <string>

#include "workloads/trace/entry.hpp"

namespace stampede {

/// Holds waiting entries, with copies of their keys, so that a later entry can still amend them. Positions
/// count every entry ever pushed, starting at 1, so position 0 is never held.
class EntryQueue {
 public:
  std::size_t size() const { return held_.size(); }
  bool holds(std::uint64_t position) const { return position >= front_; }
  std::uint64_t front_position() const { return front_; }
  std::uint64_t back_position() const { return front_ + held_.size() - 1; }
  TraceEntry& at(std::uint64_t position) { return held_[position - front_].entry; }

  TraceEntry& push(const TraceEntry& entry) {
    Held& held = held_.emplace_back(Held{entry, std::pmr::string(entry.record.key, &pool_)});
    held.entry.record.key = held.key;
    return held.entry;
  }

  /// Returns the oldest entry, which is valid until the next call, or null if none is held.
  const TraceEntry* pop() {
    if (held_.empty()) return nullptr;
    popped_ = std::move(held_.front());
    popped_.entry.record.key = popped_.key;
    held_.pop_front();
    ++front_;
    return &popped_.entry;
  }

 private:
  struct Held {
    TraceEntry entry;
    std::pmr::string key;
  };

  std::pmr::unsynchronized_pool_resource pool_;
  std::pmr::deque<Held> held_{&pool_};
  Held popped_{{}, std::pmr::string(&pool_)};
  std::uint64_t front_ = 1;
};

}  // namespace stampede
