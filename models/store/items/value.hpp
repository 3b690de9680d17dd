#pragma once

#include <cstdint>

#include "base/units.hpp"
#include "sim/random.hpp"
#include "workloads/keys/key.hpp"

namespace stampede {

/// A cached value's metadata. The value's content is not simulated.
struct Value {
  /// The value is the one that the database held at this time.
  Time as_of{};
  Time expires = kNever;
  std::uint32_t size = 0;
  /// This is how long the query that fetched it took.
  RoughDuration query_time{};
};

/// A share of a store's items, chosen at random by their keys.
struct RandomLoss {
  double share;
  Stream draws;

  bool is_lost(Key key) const { return draws[key.bits()].uniform() < share; }
};

}  // namespace stampede
