#include "import/popularity_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/root.hpp"

namespace stampede {
namespace {

// Measured exponents of caches lie mostly in this range. Breslau and others (1999) found 0.64 to 0.83 at web
// proxies, Berg and others (2020) up to 0.9 at Facebook, and Yang and others (2020) often over 1 at Twitter.
constexpr double kLeastUsualZipf = 0.7;
constexpr double kMostUsualZipf = 1.1;
constexpr double kZipfStep = 0.05;

bool has_these_misses(double hit_ratio, const ObservedCache& cache) {
  return std::abs(hit_ratio - cache.hit_ratio()) <= std::min(0.001, 0.05 * (1 - cache.hit_ratio()));
}

KeyFamily observed_family(const ObservedCache& cache, double zipf, double deletes) {
  return {.rates = {cache.rates.reads, cache.rates.updates, deletes},
          .keys = cache.items,
          .zipf = zipf,
          .zipf_offset = cache.zipf_offset,
          .renews = cache.renews(),
          .delay = cache.delay};
}

/// Returns the misses a second that these deletes cause, if every key is otherwise cached.
double misses_by_deletes(const ObservedCache& cache, double zipf, double deletes) {
  return cache.rates.reads * (1 - steady_cache({{observed_family(cache, zipf, deletes)}}).hit_ratio);
}

/// Deletes beyond those that the misses leave room for must be of keys that are not read. A full server that
/// refuses stores would not get a deleted key back, so none of its deletes is taken to be of a key that is
/// read.
double deletes_of_read_keys(const ObservedCache& cache) {
  if (cache.retention == Retention::admission && cache.cause == MissCause::eviction) return 0;
  const auto excess = [&](double deletes) {
    return misses_by_deletes(cache, kMostUsualZipf, deletes) - 0.95 * cache.rates.misses;
  };
  return root_of(excess, 0, cache.rates.deletes);
}

SteadyFamily solved_for_hit_ratio(const ObservedCache& cache, double zipf, double deletes, double ttl) {
  KeyFamily family = observed_family(cache, zipf, deletes);
  family.hit_ratio = cache.hit_ratio();
  family.ttl = ttl;
  return steady_cache({{family}, cache.capacity, cache.retention}).families.front();
}

/// By Little's law an item stays for the items over the stores a second. Its TTL is longer than that if it is
/// often written, and shorter if reads renew it.
double ttl_that_keeps_the_items(const ObservedCache& cache, double deletes) {
  const double stay = cache.items / (cache.rates.misses + cache.rates.updates);
  ObservedCache unbounded = cache;
  unbounded.capacity = kEternity;
  const auto excess_items = [&](double log_ttl) {
    return solved_for_hit_ratio(unbounded, std::midpoint(kLeastUsualZipf, kMostUsualZipf), deletes,
                                std::exp(log_ttl))
               .items -
           cache.items;
  };
  return std::exp(root_of(excess_items, std::log(stay / 100),
                          std::log(2 * std::max(stay, cache.items / cache.rates.expirations)), 1e-4));
}

/// Returns the usual exponents that explain the cache with this TTL, or else the steepest few below them.
std::optional<SolvedKeys> with_ttl(const ObservedCache& cache, double deletes, double ttl) {
  constexpr double kMostKeysForEachItem = 1000;
  std::optional<SolvedKeys> solved;
  for (auto step = std::lround(kMostUsualZipf / kZipfStep); step >= 0; --step) {
    const double zipf = static_cast<double>(step) * kZipfStep;
    const SteadyFamily family = solved_for_hit_ratio(cache, zipf, deletes, ttl);
    const bool explains = has_these_misses(family.hit_ratio, cache) && family.items > 0.6 * cache.items &&
                          family.keys < kMostKeysForEachItem * cache.items;
    if (solved &&
        (!explains || zipf < std::min(kLeastUsualZipf, solved->most_zipf - 4 * kZipfStep) - kZipfStep / 2))
      break;
    if (explains) solved = {zipf, solved ? solved->most_zipf : zipf, deletes, ttl};
  }
  return solved;
}

/// An item's mean age is as long as the TTL that it has left, unless it is evicted sooner than that. Redis's
/// estimate is rough, so it is used only if the hit ratio allows it.
std::optional<SolvedKeys> with_evictions(const ObservedCache& cache, double deletes) {
  const double left = cache.mean_ttl_left;
  const auto expiring =
      left > 0 ? with_ttl(cache, deletes, left + std::min(left, cache.items / cache.rates.misses))
               : std::nullopt;
  return expiring ? expiring : with_ttl(cache, deletes, kEternity);
}

}  // namespace

/// Where neither eviction nor expiry explains the cache, its writers keep it full.
SolvedKeys solve_for_keys(const ObservedCache& cache) {
  const double deletes = deletes_of_read_keys(cache);
  std::optional<SolvedKeys> solved;
  if (cache.rates.misses > 0 && cache.cause == MissCause::eviction) solved = with_evictions(cache, deletes);
  if (cache.rates.misses > 0 && cache.cause == MissCause::expiry)
    solved = with_ttl(cache, deletes, ttl_that_keeps_the_items(cache, deletes));
  const double unexplained =
      cache.rates.misses - misses_by_deletes(cache, std::midpoint(kLeastUsualZipf, kMostUsualZipf), deletes);
  return solved.value_or(
      SolvedKeys{kLeastUsualZipf, kMostUsualZipf, deletes, kEternity, std::max(0.0, unexplained)});
}

bool solve_for_cold_keys(std::span<StandIn> stand_ins, double requests_per_second, double captured_requests,
                         const ObservedCache& cache) {
  const std::vector<StandIn> fitted(stand_ins.begin(), stand_ins.end());
  const auto hit_ratio_with = [&](double log_factor) {
    CacheLoad load{.capacity = cache.capacity, .retention = cache.retention};
    for (std::size_t i = 0; i < fitted.size(); ++i) {
      StandIn& family = stand_ins[i] = fitted[i];
      for (KeyClass& one : family.popularity) {
        const double requests_per_key = one.share_of_one() * family.share * captured_requests;
        // A class never shrinks so far that the capture would have shown its keys again.
        const double factor = requests_per_key < 1 ? std::max(std::exp(log_factor), requests_per_key) : 1;
        one.keys = static_cast<std::uint64_t>(std::clamp(static_cast<double>(one.keys) * factor, 1.0, 1e10));
      }
      const KeyRates mix{family.share_of(Operation::read), family.share_of(Operation::write),
                         family.share_of(Operation::remove)};
      load.families.push_back({.rates = mix * (requests_per_second * family.share),
                               .classes = family.popularity,
                               .ttl = seconds_or_eternity(family.ttl.value_or(kNever)),
                               .renews = family.renews_ttl,
                               .delay = cache.delay});
    }
    return steady_cache(load).hit_ratio;
  };
  const double log_factor =
      root_of([&](double x) { return cache.hit_ratio() - hit_ratio_with(x); }, std::log(1e-3), std::log(1e3));
  return std::abs(hit_ratio_with(log_factor) - cache.hit_ratio()) <=
         std::max(0.001, 0.05 * (1 - cache.hit_ratio()));
}

}  // namespace stampede
