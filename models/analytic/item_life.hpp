#pragma once

#include "base/units.hpp"
#include "sim/random.hpp"

// A key alternates between a stay in a cache and an absence from it. These are the formulas for one key whose
// requests are independent. Times are in seconds, and rates are per second.

namespace stampede {

/// This time stands for "never". It is longer than any key waits for its first request.
inline constexpr double kEternity = 1e18;

inline double seconds_or_eternity(Duration time) { return time >= kNever ? kEternity : to_seconds(time); }

/// The rates at which requests for some keys reach a cache.
struct KeyRates {
  double reads = 0;
  /// These are the writes that store their value.
  double updates = 0;
  /// These are the deletes, and the writes that delete.
  double deletes = 0;

  /// A use leaves a cached key as the most recent item.
  double uses() const { return reads + updates; }
  double requests() const { return uses() + deletes; }
  bool operator==(const KeyRates&) const = default;
  KeyRates operator*(double share) const { return {reads * share, updates * share, deletes * share}; }
  KeyRates& operator+=(const KeyRates& other) {
    return *this = {reads + other.reads, updates + other.updates, deletes + other.deletes};
  }
};

/// Returns the integral of exp(-rate t) from 0 to `time`.
double decayed(double rate, double time);

/// Returns an exponential draw, given that it is below the limit.
double exponential_below(double rate, double limit, Random& random);

/// The time from a store until the item expires, is written or deleted, or is evicted.
///
/// By Che's approximation, an LRU cache evicts an item once it has gone unused for a fixed time, its horizon.
/// Past the first horizon, eviction is taken to come at the constant rate that gives its true mean time,
/// which is (e^(reads horizon) - 1) / reads.
class Stay {
 public:
  Stay(const KeyRates& key, double horizon);

  double mean(double ttl) const;
  /// Returns how long ago the item was stored, at a random moment at which it is cached.
  double draw_age(double ttl, Random& random) const;

 private:
  double writes_;
  double horizon_;
  /// This share of the items outlasts the first horizon, and from then on leaves at this rate.
  double survivors_ = 0;
  double late_departures_ = 0;
};

/// Returns the share of the time for which a key is cached, if every miss fills it at once.
double share_cached(const KeyRates& key, double horizon, double ttl);

}  // namespace stampede
