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
/// A count is never too high, and too low by at most the stream's length over the number of counters.
class FrequentKeys {
 public:
  explicit FrequentKeys(std::size_t counters) : counters_(counters) {}

  void add(Key key) {
    ++total_;
    if (std::uint64_t* count = counts_.find(key.bits())) {
      ++*count;
    } else if (counts_.size() < counters_) {
      counts_[key.bits()] = 1;
    } else {
      for (auto& entry : counts_) --entry.value;
      counts_.erase_if([](const auto& entry) { return entry.value == 0; });
    }
  }

  std::uint64_t total() const { return total_; }

  std::vector<KeyCount> counts() const {
    std::vector<KeyCount> counts;
    for (const auto& [bits, count] : counts_) counts.push_back({Key(bits), count});
    return counts;
  }

  void clear() { *this = FrequentKeys(counters_); }

 private:
  std::size_t counters_;
  std::uint64_t total_ = 0;
  KeyMap<std::uint64_t> counts_;
};

}  // namespace stampede
