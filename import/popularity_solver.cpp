#include "import/popularity_solver.hpp"

#include <algorithm>
#include <cmath>

#include "base/root.hpp"

namespace stampede {
namespace {

constexpr double kUsualZipf = 0.99;
constexpr double kMostSolvedKeys = 5e11;

std::vector<KeyClass> zipf_classes(double keys, double exponent, double least_share_of_first) {
  return coarse_classes(RankDistribution::zipf(static_cast<std::uint64_t>(keys), exponent),
                        least_share_of_first);
}

void add_demand(std::span<const KeyClass> classes, const ObservedCache& cache,
                std::vector<KeyDemand>& demand) {
  const double reads = cache.mix[static_cast<std::size_t>(Operation::read)];
  const double deletes = cache.mix[static_cast<std::size_t>(Operation::remove)];
  for (const KeyClass& one : classes) {
    const KeyRates each{reads, std::max(0.0, 1 - reads - deletes), deletes};
    demand.push_back({static_cast<double>(one.keys), each * (cache.requests_per_second * one.share_of_one()),
                      cache.ttl_seconds});
  }
}

SteadyCache result_of(std::span<const KeyClass> classes, const ObservedCache& cache) {
  std::vector<KeyDemand> demand;
  add_demand(classes, cache, demand);
  return steady_cache(demand, cache.capacity);
}

/// Returns a Zipf law from a path along which the hit ratio falls as `place` goes from 0 to 4. First a steep
/// law flattens to the usual one, then the keys grow thirtyfold, then the law flattens fully, and then the
/// keys grow further.
SolvedKeys law_along_path(double place, const ObservedCache& cache) {
  const auto leg = [&](int number) { return std::clamp(place - number, 0.0, 1.0); };
  SolvedKeys law{.keys = std::round(
                     std::min(cache.items * std::pow(30, leg(1)) * std::pow(1000, leg(3)), kMostSolvedKeys)),
                 .zipf = std::lerp(2.5, kUsualZipf, leg(0)) * (1 - leg(2)),
                 .ttl_seconds = cache.ttl_seconds};
  law.result = result_of(zipf_classes(law.keys, law.zipf, 0.83), cache);
  return law;
}

}  // namespace

SolvedKeys solve_for_evictions(const ObservedCache& cache) {
  const auto excess_misses = [&](double place) {
    return cache.hit_ratio - law_along_path(place, cache).result.hit_ratio;
  };
  // The search leaves the usual exponent for a steeper one only if it must.
  const bool needs_steeper = excess_misses(1) > 1e-4;
  return law_along_path(needs_steeper ? root_of(excess_misses, 0, 1) : root_of(excess_misses, 1, 4), cache);
}

SolvedKeys solve_for_expiry(ObservedCache cache) {
  const auto with_ttl = [&](double log_ttl) {
    cache.ttl_seconds = std::exp(log_ttl);
    return solve_for_evictions(cache);
  };
  const auto excess_items = [&](double log_ttl) { return with_ttl(log_ttl).result.items - cache.items; };
  return with_ttl(root_of(excess_items, std::log(0.01), std::log(1e8)));
}

SolvedKeys solve_for_new_keys(const ObservedCache& cache) {
  const std::vector<KeyClass> cached = zipf_classes(cache.items, kUsualZipf, 0.2);
  const auto with_new_keys = [&](double share) {
    SolvedKeys solved{.classes = cached, .ttl_seconds = cache.ttl_seconds};
    for (KeyClass& one : solved.classes) one.share *= 1 - share;
    if (share > 1e-6)
      solved.classes.push_back(
          {static_cast<std::uint64_t>(std::min(1000 * cache.capacity, kMostSolvedKeys)), share});
    solved.result = result_of(solved.classes, cache);
    return solved;
  };
  return with_new_keys(
      root_of([&](double share) { return cache.hit_ratio - with_new_keys(share).result.hit_ratio; }, 0, 1));
}

double solve_for_cold_keys(std::span<StandIn> stand_ins, double captured_requests,
                           const ObservedCache& cache) {
  const std::vector<StandIn> fitted(stand_ins.begin(), stand_ins.end());
  const auto hit_ratio_with = [&](double log_factor) {
    std::vector<KeyDemand> demand;
    for (std::size_t i = 0; i < fitted.size(); ++i) {
      StandIn& family = stand_ins[i] = fitted[i];
      for (KeyClass& one : family.popularity) {
        const double requests_per_key = one.share_of_one() * family.share * captured_requests;
        // A class never shrinks so far that the capture would have shown its keys again.
        const double factor = requests_per_key < 1 ? std::max(std::exp(log_factor), requests_per_key) : 1;
        one.keys = static_cast<std::uint64_t>(std::clamp(static_cast<double>(one.keys) * factor, 1.0, 1e10));
      }
      const double ttl = family.ttl && !family.renews_ttl ? to_seconds(*family.ttl) : kEternity;
      add_demand(family.popularity,
                 {.requests_per_second = cache.requests_per_second * family.share,
                  .mix = family.mix,
                  .ttl_seconds = ttl},
                 demand);
    }
    return steady_cache(demand, cache.capacity).hit_ratio;
  };
  return hit_ratio_with(
      root_of([&](double x) { return cache.hit_ratio - hit_ratio_with(x); }, std::log(1e-3), std::log(1e3)));
}

}  // namespace stampede
