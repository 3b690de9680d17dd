#include "studies/fit/series.hpp"

#include <algorithm>
#include <cmath>

#include "results/judgement/measures.hpp"

namespace stampede {
namespace {

using Reading = std::optional<double>;

template <Count kCount>
Reading count_in(const Window& window) {
  return window.counts(kCount);
}

Reading misses_in(const Window& window) { return window.counts.misses(); }

template <double Latency::*kField>
Reading latency_in(const Window& window) {
  return window.latency ? Reading(*window.latency.*kField) : std::nullopt;
}

template <Tier kTier, auto kField>
Reading tier_in(const Window& window) {
  return window.tiers[kTier].*kField;
}

constexpr auto kSeriesKinds = std::to_array<SeriesKind>({
    {"hit_ratio", Measure::share, [](const Window& w) { return hit_ratio(w.counts); }, Count::reads},
    {"miss_ratio", Measure::share,
     [](const Window& w) { return ratio(w.counts.misses(), w.counts.cache_reads()); }, Count::reads},
    {"db_queries", Measure::count, count_in<Count::db_queries>},
    {"db_queries_per_s", Measure::rate, count_in<Count::db_queries>},
    {"hits", Measure::count, count_in<Count::hits>},
    {"hits_per_s", Measure::rate, count_in<Count::hits>},
    {"misses", Measure::count, misses_in},
    {"misses_per_s", Measure::rate, misses_in},
    {"requests", Measure::count, count_in<Count::requests>},
    {"requests_per_s", Measure::rate, count_in<Count::requests>},
    {"completed", Measure::count, count_in<Count::completed>},
    {"completed_per_s", Measure::rate, count_in<Count::completed>},
    {"failed", Measure::count, count_in<Count::failed>},
    {"failed_per_s", Measure::rate, count_in<Count::failed>},
    {"timeouts", Measure::count, count_in<Count::timeouts>, {}, false},
    {"timeouts_per_s", Measure::rate, count_in<Count::timeouts>, {}, false},
    {"retries", Measure::count, count_in<Count::retries>},
    {"retries_per_s", Measure::rate, count_in<Count::retries>},
    {"failed_ratio", Measure::share, [](const Window& w) { return failed_ratio(w.counts); }, Count::requests},
    {"latency_mean_ms", Measure::milliseconds, latency_in<&Latency::mean_ms>, Count::completed, false},
    {"latency_p50_ms", Measure::milliseconds, latency_in<&Latency::p50_ms>, Count::completed, false},
    {"latency_p99_ms", Measure::milliseconds, latency_in<&Latency::p99_ms>, Count::completed, false},
    {"db_utilization", Measure::share, tier_in<Tier::database, &TierSample::utilization>},
    {"db_queue_max", Measure::level, tier_in<Tier::database, &TierSample::queue_max>, {}, false},
    {"cache_utilization", Measure::share, tier_in<Tier::cache, &TierSample::utilization>},
});

}  // namespace

std::span<const SeriesKind> series_kinds() { return kSeriesKinds; }

/// The square root stabilizes the variance of a Poisson count, and the arcsine that of a binomial share. The
/// factors make 0.01 the smallest change that matters on every scale.
double on_even_scale(Measure measure, double value, Duration step) {
  switch (measure) {
    case Measure::rate: return std::sqrt(value * to_seconds(step)) / 25;
    case Measure::share: return 10 * std::asin(std::sqrt(std::min(value, 1.0)));
    case Measure::milliseconds: return std::log(value + 0.01);
    default: return std::sqrt(value) / 25;
  }
}

}  // namespace stampede
