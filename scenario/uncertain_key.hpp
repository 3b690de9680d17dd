#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/error.hpp"
#include "base/units.hpp"
#include "sim/distribution.hpp"

namespace stampede {

/// A key of `[uncertain]`. Times are in seconds, and sizes in bytes.
struct UncertainKey {
  std::string key;
  Origin origin;
  Distribution values = Distribution::constant(0);
  AmountKind kind = AmountKind::number;
  bool is_whole = false;
  /// This says what would narrow the range, and may be empty.
  std::string narrowed_by;
  /// This is its place among the uncertain keys.
  std::size_t dimension = 0;

  /// Returns the value below which this share of the draws lie. The outermost thousandths are never drawn.
  double at(double share) const;
  /// Returns its value in the draw that has this seed. Consecutive seeds cover the ranges evenly.
  double drawn(std::uint64_t seed) const;
  /// Formats a value as `--set` takes it.
  std::string text_of(double value) const;
};

}  // namespace stampede
