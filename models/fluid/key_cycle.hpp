#pragma once

#include "models/analytic/item_life.hpp"

// These are the formulas for one key, which alternates between a stay in the cache and an absence from it.
// Its requests are independent. Throughout the estimate, times are in seconds and rates are per second.

namespace stampede {

/// The delay between a miss and its fill.
struct FillDelay {
  /// This is the time on the network and in queues.
  double travel = 0;
  /// This is the mean time of the query itself.
  double query = 0;
  /// This is true if query times vary, so that a later query for the key may be answered first.
  bool queries_overtake = false;
  /// With leases, only one read at a time fills the key, and a write cancels its fill.
  bool has_leases = false;

  /// Returns the mean time from a key's first miss to its first fill, if it is read at this rate.
  double until_filled(double reads) const;
  bool operator==(const FillDelay&) const = default;
};

/// Returns the rate at which a key returns to the cache after a delete, an expiry or an eviction.
double refill_rate(const KeyRates& key, const FillDelay& delay);

/// Returns the rate at which a cached key's TTL runs out, in a cache that evicts the keys that have gone
/// unused for the time `horizon`.
double expiry_rate(const KeyRates& key, double horizon, double ttl);

}  // namespace stampede
