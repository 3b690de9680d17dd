#pragma once

#include <bit>
#include <cstdint>

#include "base/mix.hpp"

namespace stampede {

/// Chooses numbers by their hash. Each halving keeps half of those that were chosen, and adds none.
struct HashSample {
  std::uint64_t salt;
  int halvings = 0;

  bool has(std::uint64_t number) const { return std::countr_zero(mix(number, salt)) >= halvings; }
  /// Returns how many numbers each one of the sample stands for.
  double weight() const { return static_cast<double>(std::uint64_t{1} << halvings); }
};

}  // namespace stampede
