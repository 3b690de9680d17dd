#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/random.hpp"

namespace stampede {

/// A random permutation of [0, count) that needs no memory.
///
/// Two rounds of multiply and fold permute the numbers below the next power of two, and a result that falls
/// outside the range is permuted again until it is inside.
class Shuffle {
 public:
  Shuffle(std::uint64_t count, Random random)
      : count_(count), mask_(std::bit_ceil(count) - 1), fold_(std::popcount(mask_) / 2 + 1) {
    for (Round& round : rounds_) {
      round = {random() | 1, random()};
      round.inverse_factor = inverse(round.factor);
    }
  }

  std::uint64_t operator()(std::uint64_t x) const {
    do {
      for (const Round& round : rounds_) x = folded((x * round.factor + round.offset) & mask_);
    } while (x >= count_);
    return x;
  }

  std::uint64_t undo(std::uint64_t x) const {
    do {
      x = undone(rounds_[0], undone(rounds_[1], x));
    } while (x >= count_);
    return x;
  }

 private:
  struct Round {
    std::uint64_t factor;
    std::uint64_t offset;
    std::uint64_t inverse_factor = 0;
  };

  /// This function is its own inverse, as it shifts by more than half the width.
  std::uint64_t folded(std::uint64_t x) const { return x ^ (x >> fold_); }

  std::uint64_t undone(const Round& round, std::uint64_t x) const {
    return (folded(x) - round.offset) * round.inverse_factor & mask_;
  }

  /// Returns the inverse of an odd number modulo 2^64, by Newton's iteration.
  static std::uint64_t inverse(std::uint64_t odd) {
    std::uint64_t guess = odd;
    for (int right_bits = 3; right_bits < 64; right_bits *= 2) guess *= 2 - odd * guess;
    return guess;
  }

  std::uint64_t count_;
  std::uint64_t mask_;
  int fold_;
  std::array<Round, 2> rounds_{};
};

}  // namespace stampede
