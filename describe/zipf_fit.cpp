#include "describe/zipf_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/least_squares.hpp"
#include "models/analytic/popularity.hpp"
#include "workloads/keys/rank_distribution.hpp"

namespace stampede {
namespace {

constexpr double kSteepestZipf = 10;
/// A trace says next to nothing about a key space this many times larger than what it shows.
constexpr double kMostKeysPerKeySeen = 10'000;

/// Returns the chance that something of this probability happens at least once in so many tries.
double at_least_once(double probability, double tries) {
  return probability >= 1 ? 1 : -std::expm1(tries * std::log1p(-probability));
}

/// Holds the trace's working set for its whole length, for half of it, for a quarter, and so on.
class WorkingSets {
 public:
  explicit WorkingSets(const CountSpectrum& spectrum) {
    for (const auto& [count, keys] : spectrum) requests_ += static_cast<double>(count) * keys;
    for (int halvings = 0; std::ldexp(requests_, -halvings) >= 1; ++halvings) {
      double distinct = 0;
      for (const auto& [count, keys] : spectrum)
        distinct += keys * at_least_once(std::ldexp(1.0, -halvings), static_cast<double>(count));
      distinct_.push_back(distinct);
    }
  }

  /// Returns the logarithm of the ratio of a Zipf law's working set to the trace's, for each length. `keys`
  /// need not be whole.
  Numbers gaps(double keys, double exponent) const {
    const auto fewer = RankDistribution::zipf(static_cast<std::uint64_t>(keys), exponent);
    const auto more = RankDistribution::zipf(static_cast<std::uint64_t>(keys) + 1, exponent);
    Numbers gaps;
    for (int halvings = 0; halvings < std::ssize(distinct_); ++halvings) {
      const double requests = std::ldexp(requests_, -halvings);
      const double law =
          std::lerp(distinct_keys(fewer, requests), distinct_keys(more, requests), std::fmod(keys, 1));
      gaps.push_back(std::log(law / distinct_[halvings]));
    }
    return gaps;
  }

 private:
  double requests_ = 0;
  Numbers distinct_;
};

}  // namespace

double keys_in(const CountSpectrum& spectrum) {
  double total = 0;
  for (const auto& [count, keys] : spectrum) total += keys;
  return total;
}

std::optional<ZipfFit> fit_zipf(const CountSpectrum& spectrum) {
  if (spectrum.empty() || spectrum.rbegin()->first < 2) return std::nullopt;
  const double seen = keys_in(spectrum);
  if (seen == 1) return ZipfFit{1, 0, 0};

  // By the Good-Turing estimate, unseen keys have the same share as the keys seen once. If no key was seen
  // only once, all keys were seen.
  const double most_keys = spectrum.contains(1) ? std::min(kMostKeysPerKeySeen * seen, 1e12) : seen;
  const auto law_at = [&](const Numbers& x) {
    return ZipfFit{std::min(seen * std::exp(std::abs(x[0])), most_keys),
                   std::min(std::abs(x[1]), kSteepestZipf)};
  };
  const WorkingSets working_sets(spectrum);
  const auto gaps = [&](const Numbers& x) { return working_sets.gaps(law_at(x).keys, law_at(x).exponent); };

  Numbers best;
  double least = std::numeric_limits<double>::infinity();
  for (const Numbers& start : {Numbers{0.5, 0.3}, Numbers{2, 1}}) {
    const Numbers end = minimize({.residuals = gaps,
                                  .start = start,
                                  .steps = {0.01, 0.002},
                                  .reach = 100,
                                  .precision = 0.01,
                                  .most_rounds = 40});
    if (const double squares = dot(gaps(end), gaps(end)); squares < least) {
      least = squares;
      best = end;
    }
  }
  ZipfFit fit = law_at(best);
  fit.keys = std::round(fit.keys);
  for (const double gap : gaps(best)) fit.error = std::max(fit.error, std::abs(std::expm1(gap)));
  return fit;
}

}  // namespace stampede
