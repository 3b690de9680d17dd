#include "import/steady_state.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {
namespace {

/// Returns the mean time until either `limit` or an event of this rate.
double mean_time_until(double rate, double limit) {
  return rate * limit > 1e-9 ? -std::expm1(-rate * limit) / rate : limit;
}

/// Returns the mean time from a store until the item expires, is written or deleted, or has gone unread for
/// `idle` seconds. After the first `idle` seconds, eviction is taken to come at the constant rate that gives
/// its true mean time, which is (e^(reads idle) - 1) / reads.
double mean_lifetime(const KeyDemand& key, double idle) {
  const double writes = key.updates + key.deletes;
  const double early = mean_time_until(writes, std::min(idle, key.ttl_seconds));
  const double reads = std::min(key.reads * idle, 500.0);
  if (key.ttl_seconds <= idle || reads < 1e-6) return early;
  const double survivors = -std::expm1(-reads);
  const double evictions = survivors * key.reads / (std::expm1(reads) - reads);
  return early +
         std::exp(-writes * idle) * survivors * mean_time_until(writes + evictions, key.ttl_seconds - idle);
}

/// Unless an update ends an item's life, the key is absent until the next read or update.
double share_of_time_cached(const KeyDemand& key, double idle) {
  if (key.reads + key.updates == 0) return 0;
  const double life = mean_lifetime(key, idle);
  return life / (life + std::max(0.0, 1 - key.updates * life) / (key.reads + key.updates));
}

SteadyCache cache_that_evicts_after(std::span<const KeyDemand> demand, double idle) {
  double reads = 0;
  double hits = 0;
  double items = 0;
  for (const KeyDemand& key : demand) {
    const double cached = key.keys * share_of_time_cached(key, idle);
    items += cached;
    hits += cached * key.reads;
    reads += key.keys * key.reads;
  }
  return {reads > 0 ? hits / reads : 0, items};
}

}  // namespace

SteadyCache steady_cache(std::span<const KeyDemand> demand, double capacity) {
  const SteadyCache unlimited = cache_that_evicts_after(demand, kEndlessSeconds);
  if (unlimited.items <= capacity) return unlimited;
  const auto at = [&](double log_idle) { return cache_that_evicts_after(demand, std::exp(log_idle)); };
  return at(zero_of_rising([&](double x) { return at(x).items - capacity; }, std::log(1e-9),
                           std::log(kEndlessSeconds)));
}

double zero_of_rising(const std::function<double(double)>& function, double low, double high) {
  constexpr int kHalvings = 22;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (function(middle) < 0 ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace stampede
