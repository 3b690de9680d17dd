#pragma once

#include "models/fluid/cohort.hpp"
#include "models/fluid/local_hits.hpp"

namespace stampede {

/// The outcomes of one population's lookups that pass the clients' own caches, as shares. The defaults
/// describe a cluster with no cache.
struct Misses {
  /// This share of the lookups misses.
  double ratio = 1;
  /// A retry still does not find this share of the keys that have missed.
  double repeated = 1;
  /// This share of the misses sends its own query, while the others wait for one that is under way. The
  /// second share is for the reads that reach no cache node.
  double querying = 1;
  double querying_uncached = 1;
};

/// Describes how the clients handle misses.
struct MissHandling {
  /// This is the mean time from an attempt to its retry.
  double retry_gap = 0;
  /// These are the duration of a query that others wait for, and the share of such queries that fail.
  double query_seconds = 0;
  double failed = 0;
  /// Reads form this many groups, in each of which one query serves all. Leases make one group, coalescing
  /// makes one for each client, and with neither this is 0. Leases need a cache node that answers.
  double groups = 0;
  double uncached_groups = 0;
};

Misses misses_of(const Population& population, const Absences& absences, const CacheTraffic& traffic,
                 const MissHandling& handling, const LocalHits& local = {});

Misses mean_of(const Misses& a, const Misses& b);

}  // namespace stampede
