#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/key_index.hpp"
#include "workloads/workload.hpp"

namespace stampede {

struct KeyCount {
  Key key;
  std::uint64_t count;
  /// One that asked for it.
  WorkloadId workload = 0;
};

/// Finds the most frequent keys of a stream with a fixed number of counters (Misra and Gries, 1982).
/// A count is exact from when its key last got a counter. So it is never too high, and too low by at most the
/// stream's length over the number of counters.
class FrequentKeys {
 public:
  explicit FrequentKeys(std::size_t counters) : counters_(counters) {}

  void add(Key key) {
    ++total_;
    if (Counter* counter = held_.find(key.bits())) {
      ++counter->count;
    } else if (held_.size() < counters_) {
      held_[key.bits()] = {1, rounds_};
    } else {
      ++rounds_;
      held_.erase_if([this](const auto& entry) { return entry.value.count <= rounds_ - entry.value.since; });
    }
  }

  std::uint64_t total() const { return total_; }

  std::vector<KeyCount> counts() const {
    std::vector<KeyCount> counts;
    for (const auto& [bits, counter] : held_) counts.push_back({Key(bits), counter.count});
    return counts;
  }

  void clear() { *this = FrequentKeys(counters_); }

 private:
  /// A key keeps its counter while it has been seen more often than a new key has found none free.
  struct Counter {
    std::uint64_t count;
    std::uint64_t since;
  };

  std::size_t counters_;
  std::uint64_t total_ = 0;
  std::uint64_t rounds_ = 0;
  KeyMap<Counter> held_;
};

}  // namespace stampede
