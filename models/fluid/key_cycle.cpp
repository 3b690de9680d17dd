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

/// Returns the mean stay of an item that is evicted or deleted, and never expires. By Che's approximation a
/// key is cached if its last use is within the horizon and no delete came after it.
double stay_without_ttl(const KeyRates& key, double horizon) {
  const double requests = key.uses() + key.deletes;
  const double unused = std::exp(-requests * horizon);
  return -std::expm1(-requests * horizon) / std::max(key.deletes + key.uses() * unused, 1e-200);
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

/// Up to the horizon only a delete or the TTL ends an item's stay. Beyond the horizon the rest of the stay is
/// taken as exponential, with the mean that is exact where there is no TTL.
double expiry_rate(const KeyRates& key, double horizon, double ttl) {
  const double lasts = std::min(decayed(-key.updates, ttl), kEternity);  // Each update starts the TTL again.
  double stay = decayed(key.deletes, std::min(horizon, lasts));
  if (horizon >= kEternity) return std::max(0.0, 1 / stay - key.deletes);
  const double longest = stay_without_ttl(key, horizon);
  const double survives = std::exp(-key.deletes * horizon) * -std::expm1(-key.uses() * horizon);
  if (lasts > horizon && longest > stay)
    stay += survives * decayed(survives / (longest - stay), lasts - horizon);
  return std::max(0.0, 1 / stay - 1 / longest);
}

}  // namespace stampede
