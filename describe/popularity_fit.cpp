#include "describe/popularity_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/least_squares.hpp"
#include "models/analytic/popularity.hpp"

namespace stampede {
namespace {

/// A key of the coldest class is requested this often in a whole trace, so the class stands for keys
/// that never recur.
constexpr double kLeastRequestsPerKey = 0.01;
constexpr double kRatioBetweenClasses = 1.5;

/// For a key that has this share of `length` independent requests, returns the share of its own requests
/// that have no other within `time` before them. Those near the start have less than that time behind them.
double cold_start_miss_ratio(double share, double time, double length) {
  const double rate = -std::log1p(-std::min(share, 0.999));
  return -std::expm1(-rate * time) / (rate * length) + (1 - time / length) * std::exp(-rate * time);
}

/// A class must have a whole number of keys, so the hottest ones are joined until they have at least one.
std::vector<KeyClass> with_whole_keys(const Numbers& key_shares, const Numbers& weights,
                                      double family_share) {
  constexpr double kLeastWeight = 1e-6;
  constexpr double kMostKeysInClass = 1e10;
  const double total = std::reduce(weights.begin(), weights.end());
  std::vector<KeyClass> classes;
  double keys = 0;
  double share = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] < kLeastWeight) continue;
    share += weights[i] / total;
    keys += weights[i] / total * family_share / key_shares[i];
    if (keys < 0.75) continue;
    classes.push_back({static_cast<std::uint64_t>(std::round(std::min(keys, kMostKeysInClass))), share});
    keys = share = 0;
  }
  if (share > 0 || classes.empty()) classes.push_back({1, classes.empty() ? 1 : share});
  return classes;
}

}  // namespace

std::vector<KeyClass> fit_popularity(std::span<const MissPoint> curve, double share) {
  // One more row, which weighs more than the others, makes the classes' shares add up to 1.
  constexpr double kWeightOfTotal = 100;
  // The database's load depends on the ratio of two miss ratios, so a gap counts for more where
  // they are small.
  const auto weight_of = [](const MissPoint& point) { return 1 / std::sqrt(point.miss_ratio + 0.05); };
  const double length = curve.back().at;
  Numbers target{kWeightOfTotal};
  for (const MissPoint& point : curve) target.push_back(weight_of(point) * point.miss_ratio);
  Numbers key_shares{share};
  while (key_shares.back() * length > kLeastRequestsPerKey)
    key_shares.push_back(key_shares.back() / kRatioBetweenClasses);
  Columns columns;
  for (const double key_share : key_shares) {
    Numbers& column = columns.emplace_back(Numbers{kWeightOfTotal});
    for (const MissPoint& point : curve)
      column.push_back(weight_of(point) * cold_start_miss_ratio(key_share, point.at, length));
  }
  return with_whole_keys(key_shares, solve_non_negative(columns, target), share);
}

double worst_miss_ratio_gap(std::span<const KeyClass> classes, std::span<const MissPoint> lru_curve,
                            double requests) {
  const RankDistribution ranks = RankDistribution::of_classes({classes.begin(), classes.end()});
  double worst = 0;
  for (const MissPoint& point : lru_curve) {
    const double time =
        horizon_for([&](double age) { return distinct_keys(ranks, age); }, point.at, requests);
    double miss_ratio = 0;
    for (const KeyClass& one : classes)
      miss_ratio += one.share * cold_start_miss_ratio(one.share_of_one(), time, requests);
    worst = std::max(worst, std::abs(miss_ratio - point.miss_ratio));
  }
  return worst;
}

}  // namespace stampede
