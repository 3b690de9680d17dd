#include "models/fluid/misses.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stampede {

/// A key that was cached before needs one query for all the reads that come during that query. A cold key is
/// queried by its very first read, and again only if that fails.
Misses misses_of(const Population& population, const Absences& absences, const CacheTraffic& traffic,
                 const MissHandling& handling, const LocalHits& local) {
  const std::vector<double>& refill_rates = refill_rates_of(population, traffic);
  Misses sum{0, 0, 0, 0};
  for (std::size_t i = 0; i < refill_rates.size(); ++i) {
    const KeyBand& band = population.bands()[i];
    const double passed = local.passed.empty() ? 1 : local.passed[i];
    const double lookups = band.keys * band.share * passed / (1 - local.share);
    const double cold = lookups * absences.cold[i];
    const double lost = lookups * absences.lost[i];
    sum.ratio += cold + lost;
    sum.repeated +=
        (cold + lost) * (handling.retry_gap > 0 ? std::exp(-refill_rates[i] * handling.retry_gap) : 1);

    const double during_query = traffic.lookups * band.share * passed * handling.query_seconds;
    const auto leading = [&](double groups) { return groups > 0 ? 1 / (1 + during_query / groups) : 1; };
    const double unasked = handling.groups > 0 ? std::exp(-during_query / handling.groups) : 1;
    sum.querying += cold * std::max(unasked, handling.failed * leading(handling.groups)) +
                    lost * leading(handling.groups);
    sum.querying_uncached += lookups * leading(handling.uncached_groups);
  }
  if (sum.ratio <= 0) return {.ratio = 0, .querying_uncached = sum.querying_uncached};
  return {std::min(sum.ratio, 1.0), sum.repeated / sum.ratio, sum.querying / sum.ratio,
          sum.querying_uncached};
}

Misses mean_of(const Misses& a, const Misses& b) {
  const double part = a.ratio + b.ratio > 0 ? b.ratio / (a.ratio + b.ratio) : 0;
  return {std::midpoint(a.ratio, b.ratio), std::lerp(a.repeated, b.repeated, part),
          std::lerp(a.querying, b.querying, part), b.querying_uncached};
}

}  // namespace stampede
