#pragma once

#include <functional>
#include <span>

namespace stampede {

/// A lifetime, in seconds, that never ends in practice.
inline constexpr double kEndlessSeconds = 1e12;

/// Keys that are alike, with the requests a second for each one of them.
struct KeyDemand {
  double keys;
  double reads;
  /// An update stores the key and starts its TTL again.
  double updates;
  double deletes;
  double ttl_seconds = kEndlessSeconds;
};

struct SteadyCache {
  double hit_ratio;
  double items;
};

/// Returns what an LRU cache settles at under independent requests, by Che's approximation.
SteadyCache steady_cache(std::span<const KeyDemand> demand, double capacity);

/// Finds by bisection where a rising function crosses 0. If it never does, the nearer end is returned.
double zero_of_rising(const std::function<double(double)>& function, double low, double high);

}  // namespace stampede
