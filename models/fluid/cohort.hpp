#pragma once

#include <vector>

#include "models/fluid/population.hpp"

namespace stampede {

/// The traffic that reaches the cache for one population during a step.
struct CacheTraffic {
  /// These are the rates at which fills and writes take effect. A read counts if its fill, had it missed,
  /// would land now.
  KeyRates landing;
  /// This is the rate of the lookups that are sent, whether or not their fills will land.
  double lookups = 0;
  FillDelay delay;
  /// These are the mean TTL, and the shortest one that jitter gives.
  double ttl = kEternity;
  double least_ttl = kEternity;
  /// This caches each band's `refill_rate` under this traffic. It is computed when first needed.
  mutable std::vector<double> refill_rates;
};

/// For each band of a population, the share of its keys that a read would not find.
struct Absences {
  /// These keys have not been filled since they came to their node.
  std::vector<double> cold;
  /// These keys were filled, but were then deleted, evicted or expired.
  std::vector<double> lost;

  Absences(std::size_t bands, double cold_share) : cold(bands, cold_share), lost(bands) {}
  /// Moves every share by the fraction `part` of the way toward the other's.
  void blend(const Absences& other, double part);
  /// Makes this share of a band's cached items cold.
  void lose(std::size_t band, double share);
};

/// Keys of one population that have the same history on one group of cache nodes.
class Cohort {
 public:
  /// The keys are new to their nodes at the time `now`.
  Cohort(const Population& population, double now);

  const Population& population() const { return *population_; }
  const Absences& absences() const { return absences_; }
  /// Returns the span of uses whose keys the nodes still hold.
  double span() const { return span_; }
  double born() const { return born_; }

  void add_uses(double uses) { span_ += uses; }
  /// Evicts the items that are older than this span. `advance` then works out which keys those were.
  void cut_span(double span);
  /// Evicts at once what `cut_span` has cut, as when nodes shrink.
  void drop_cut();
  /// Plays a step of so many seconds, which ends at the time `end`.
  void advance(const CacheTraffic& traffic, double end, double seconds);
  /// Puts the cohort into the steady state of this traffic, in a cache that holds this span.
  void settle(const CacheTraffic& traffic, double span);

  /// Loses this share of its items, chosen at random.
  void lose(double share);
  /// Keeps only the items that were stored within so many seconds, as on a node that holds a second copy and
  /// was emptied then.
  void keep_stored_within(double seconds);
  /// Stops the requests for these keys at the time `now`. The nodes keep the items.
  void abandon(double now);
  /// Returns the share of a band that is still cached at the time `now`, after `abandon`.
  double still_cached(std::size_t band, double now) const;
  /// Restarts the requests after `abandon`.
  void resume(double now);
  /// Merges in the other cohort's keys, which make up the fraction `part` of the result.
  void merge(const Cohort& other, double part);

 private:
  const Population* population_;
  Absences absences_;
  /// This holds, for each band, the rate at which its items were replaced in the last step.
  std::vector<double> turnover_;
  double born_;
  double span_ = 0;
  /// The span has been cut by this much since the last step.
  double cut_ = 0;
  double ttl_ = kEternity;
  double abandoned_at_ = 0;
  double abandoned_span_ = 0;
};

const std::vector<double>& refill_rates_of(const Population& population, const CacheTraffic& traffic);

}  // namespace stampede
