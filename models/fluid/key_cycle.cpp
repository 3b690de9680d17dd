#include "models/fluid/key_cycle.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stampede {
namespace {

/// Returns the mean absence after a delete, where the key is absent for the share `absent` of the time.
/// During the first `delay`, only reads that missed before the delete can fill the key, and they put the
/// old value back.
double absence_after_delete(double reads, double delay, double absent) {
  return decayed(reads * absent, delay) + std::exp(-reads * absent * delay) / reads;
}

}  // namespace

/// The factor for overtaking is exact for exponential query times at both extremes of load.
double FillDelay::until_filled(double reads) const {
  const bool overtake = queries_overtake && !has_leases;
  return travel + (overtake ? query / std::sqrt(1 + 2 * reads * query / std::numbers::pi) : query);
}

double refill_rate(const KeyRates& key, const FillDelay& delay) {
  if (key.reads <= 0) return key.updates;
  const double time = delay.until_filled(key.reads);
  if (delay.has_leases) {
    // A fill lands only if no delete comes while it is under way.
    const double attempts = std::exp(std::min(key.deletes * time, 200.0));
    return key.updates + 1 / (attempts / key.reads + attempts * decayed(key.deletes, time));
  }
  double absence = 1 / key.reads + time;
  // Old fills are rare unless deletes are frequent. Averaging each step with the last damps the iteration.
  constexpr int kIterations = 6;
  for (int i = 0; i < kIterations && key.deletes * time * std::min(key.reads * time, 1e3) > 1e-3; ++i) {
    const double absent = key.deletes * absence / (1 + (key.deletes + key.updates) * absence);
    absence = std::sqrt(absence * absence_after_delete(key.reads, time, absent));
  }
  return key.updates + 1 / absence;
}

double expiry_rate(const KeyRates& key, double horizon, double ttl) {
  const Stay stay(key, horizon);
  return std::max(0.0, 1 / stay.mean(ttl) - 1 / stay.mean(INFINITY));
}

}  // namespace stampede
