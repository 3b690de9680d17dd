#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/key_index.hpp"
#include "describe/hash_sample.hpp"
#include "describe/reuse_times.hpp"

namespace stampede {

/// Finds a trace's miss ratio in an LRU cache of every capacity at once, from the number of other keys that
/// come between two requests for a key (Mattson and others, 1970). Past its budget of keys it follows a
/// sample of them, as SHARDS does (Waldspurger and others, 2015).
class LruMisses {
 public:
  explicit LruMisses(std::size_t budget) : budget_(budget) {}

  void add(std::uint64_t key);
  /// Returns the miss ratios of a cache that starts empty. The capacities are the powers of two from a
  /// thousandth of the keys to all of them.
  std::vector<MissPoint> curve() const;

 private:
  void renumber();
  void mark(std::size_t position, std::int32_t change);
  std::size_t marks_up_to(std::size_t position) const;

  std::size_t budget_;
  HashSample sample_{3};
  double requests_ = 0;
  double first_requests_ = 0;
  /// This counts the repeated requests by the bit width of their stack distance.
  std::array<double, 65> distances_{};
  /// This holds the position of each key's latest request, from 1.
  KeyMap<std::size_t> positions_;
  /// This Fenwick tree has a mark at each of those positions.
  std::vector<std::int32_t> tree_;
  std::size_t latest_ = 0;
};

}  // namespace stampede
