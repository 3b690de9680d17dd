#include "models/analytic/popularity.hpp"

#include <cmath>

#include "base/root.hpp"

namespace stampede {

std::vector<KeyClass> coarse_classes(const RankDistribution& ranks, double least_share_of_first) {
  std::vector<KeyClass> classes;
  double least = 0;
  for (const RankDistribution::Band& band : ranks.bands()) {
    const double share = band.share / static_cast<double>(band.count);
    if (classes.empty() || share < least) {
      classes.push_back({0, 0});
      least = least_share_of_first * share;
    }
    classes.back() = {classes.back().keys + band.count, classes.back().share + band.share};
  }
  return classes;
}

double distinct_keys(const RankDistribution& ranks, double requests) {
  double keys = 0;
  for (const RankDistribution::Band& band : ranks.bands()) {
    const auto count = static_cast<double>(band.count);
    keys -= count * std::expm1(-requests * band.share / count);
  }
  return keys;
}

double horizon_for(const std::function<double(double)>& weight_within, double capacity, double longest,
                   double guess) {
  constexpr double kNear = 0.1;
  if (weight_within(longest) <= capacity) return longest;
  const auto excess = [&](double log_age) { return weight_within(std::exp(log_age)) - capacity; };
  const double near = std::log(guess);
  const bool is_near = excess(near - kNear) < 0 && excess(near + kNear) > 0;
  return std::exp(root_of(excess, is_near ? near - kNear : -std::log(kEternity),
                          is_near ? near + kNear : std::log(longest), 1e-12));
}

}  // namespace stampede
