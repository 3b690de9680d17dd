#pragma once

#include <array>
#include <span>
#include <vector>

#include "describe/stand_in.hpp"
#include "models/analytic/popularity.hpp"

namespace stampede {

/// The observed behaviour of a whole cluster, which a workload is to reproduce.
struct ObservedCache {
  double requests_per_second;
  std::array<double, kOperationNames.size()> mix;
  double hit_ratio;
  double items;
  double capacity;
  double ttl_seconds = kEternity;
};

/// A workload's keys, as either a Zipf law or classes.
struct SolvedKeys {
  double keys = 0;
  double zipf = 0;
  /// If there are any classes, they take the place of the Zipf law.
  std::vector<KeyClass> classes;
  double ttl_seconds = kEternity;
  /// This is the steady state under these keys. It differs from the observation only if no keys of this kind
  /// can match it.
  SteadyCache result{};
};

/// Finds a Zipf law for a full cache. One hit ratio cannot determine both the keys and the exponent, so the
/// exponent keeps its default as long as a plausible number of keys can match the ratio.
SolvedKeys solve_for_evictions(const ObservedCache& cache);
/// Finds a Zipf law, and the TTL under which the cache holds the observed number of items.
SolvedKeys solve_for_expiry(ObservedCache cache);
/// Keeps the cached keys on a Zipf law, and finds the share of requests that are for new keys.
SolvedKeys solve_for_new_keys(const ObservedCache& cache);

/// A capture cannot count the keys that come less than once in its own length. This changes their number
/// until the stand-ins give the observed hit ratio, and returns the hit ratio that they then give.
double solve_for_cold_keys(std::span<StandIn> stand_ins, double captured_requests,
                           const ObservedCache& cache);

}  // namespace stampede
