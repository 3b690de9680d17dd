#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "describe/stand_in.hpp"
#include "import/server_load.hpp"
#include "models/fluid/steady_cache.hpp"

namespace stampede {

enum class MissCause : std::uint8_t { eviction, expiry, new_keys };

/// The observed behaviour of a whole cluster, which a workload is to reproduce.
struct ObservedCache {
  ServerActivity rates;
  MissCause cause = MissCause::new_keys;
  double items = 0;
  double capacity = 0;
  Retention retention = Retention::recency;
  /// This is the items' mean remaining TTL in seconds, or 0 if it is not known.
  double mean_ttl_left = 0;
  double zipf_offset = 0;
  FillDelay delay;

  double hit_ratio() const { return 1 - rates.misses / rates.reads; }
  bool renews() const { return rates.renewing_reads > rates.reads / 2; }
};

/// A Zipf law, and whatever else it takes to explain the misses.
struct SolvedKeys {
  /// Every exponent between these can give the hit ratio.
  double least_zipf;
  double most_zipf;
  /// This many of the deletes each second are of keys that are read.
  double deletes;
  double ttl_seconds = kEternity;
  /// If this is set, the keys are just the cached ones, and so many reads a second are for others.
  std::optional<double> reads_of_new_keys;
};

/// One hit ratio cannot determine both the keys and the exponent, so the exponent is a range.
SolvedKeys solve_for_keys(const ObservedCache& cache);

/// A capture cannot count the keys that come less than once in its own length. This changes their number
/// until the stand-ins give the observed hit ratio, and returns false if no number does. `captured_requests`
/// is how many the whole cluster had in that time.
bool solve_for_cold_keys(std::span<StandIn> stand_ins, double requests_per_second, double captured_requests,
                         const ObservedCache& cache);

}  // namespace stampede
