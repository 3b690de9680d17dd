#pragma once

#include <cstdint>
#include <vector>

#include "base/units.hpp"
#include "sim/distribution.hpp"

namespace stampede {

/// Draws the sum of two independent delays from one random number. Every request needs some, and a table of
/// quantiles is several times as quick as a normal draw and a power.
class RoundTrips {
 public:
  explicit RoundTrips(const Delay& hop);

  /// `draws` returns the generator. A constant delay does not call it.
  template <class Draws>
  Duration draw(Draws draws) const {
    if (hop_.is_constant()) return 2 * hop_.mean();
    const std::uint64_t bits = draws()();
    return from_nanos(nanos_at(static_cast<std::uint32_t>(bits)) +
                      nanos_at(static_cast<std::uint32_t>(bits >> 32)));
  }

 private:
  static constexpr int kFractionBits = 22;
  static constexpr std::uint32_t kCells = 1U << (32 - kFractionBits);
  /// So many cells at either end bend too much for a straight line. In the others, its error is below 1%
  /// even for a lognormal whose 99th percentile is a hundred times its median.
  static constexpr std::uint32_t kTailCells = 8;

  double nanos_at(std::uint32_t share) const {
    const std::uint32_t cell = (share >> kFractionBits) - kTailCells;
    if (cell >= kCells - 2 * kTailCells) [[unlikely]]
      return hop_.nanos().quantile((share + 0.5) * 0x1p-32);
    const double fraction = static_cast<double>(share % (1U << kFractionBits)) / (1U << kFractionBits);
    return quantiles_[cell] + fraction * (quantiles_[cell + 1] - quantiles_[cell]);
  }

  Delay hop_;
  /// This is empty for a constant delay.
  std::vector<float> quantiles_;
};

}  // namespace stampede
