#pragma once

#include <optional>

#include "describe/key_counts.hpp"

namespace stampede {

struct ZipfFit {
  /// This includes the keys that the trace never shows.
  double keys;
  double exponent;
  /// This is the greatest relative gap between the working sets of the trace and of this law.
  double error;
};

/// Returns the Zipf law under which the working set, the distinct keys among so many requests picked at
/// random, grows as it does in the trace. There is none if no key was asked for twice.
///
/// A line through the sorted counts would be bent by the keys seen once or never. The working set's
/// expectation is known exactly for the trace and for the law, so it has no such bias, and it is also the
/// curve that decides an LRU cache's hit ratio if the requests are independent.
std::optional<ZipfFit> fit_zipf(const CountSpectrum& spectrum);

double keys_in(const CountSpectrum& spectrum);

}  // namespace stampede
