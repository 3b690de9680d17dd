#include "studies/fit/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stampede {
namespace {

/// Slopes are taken over wide steps, so curvature alone may set two keys apart by this share of an effect.
constexpr double kLeastOwnEffect = 0.03;

/// Returns the product of two keys' slopes across the two measurements, to which noise adds
/// nothing on average.
double in_common(const KeySlopes& a, const KeySlopes& b) {
  return (dot(a.first, b.second) + dot(b.first, a.second)) / 2;
}

bool is_beyond_noise(const KeySlopes& slopes) {
  return in_common(slopes, slopes) > 4 * std::sqrt(dot(slopes.noise, slopes.noise));
}

Numbers mean_slopes(const KeySlopes& slopes) {
  Numbers mean(slopes.first.size());
  std::ranges::transform(slopes.first, slopes.second, mean.begin(),
                         [](double a, double b) { return (a + b) / 2; });
  return mean;
}

}  // namespace

Sensitivity::Sensitivity(std::vector<KeySlopes> slopes)
    : is_responsive_(slopes.front().first.size()), slopes_(std::move(slopes)) {
  // Only about one key in a hundred reaches this many standard deviations in both measurements by chance.
  const double clear = std::sqrt(std::log(static_cast<double>(is_responsive_.size()))) + 0.5;
  for (const auto& [first, second, noise] : slopes_) {
    for (std::size_t i = 0; i < is_responsive_.size(); ++i) {
      const double least = std::min(std::abs(first[i]), std::abs(second[i]));
      if (first[i] * second[i] > 0 && least > clear * std::sqrt(noise[i])) is_responsive_[i] = true;
    }
  }
  for (KeySlopes& key : slopes_) key = {responsive(key.first), responsive(key.second), responsive(key.noise)};
  for (std::size_t key = 0; key < slopes_.size(); ++key) own_.push_back(own_part(key));
}

Numbers Sensitivity::responsive(Numbers gaps) const {
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = is_responsive_[i] ? gaps[i] : 0;
  return gaps;
}

Columns Sensitivity::slopes() const {
  Columns columns;
  for (const KeySlopes& key : slopes_)
    columns.push_back(is_beyond_noise(key) ? mean_slopes(key) : Numbers(is_responsive_.size()));
  return columns;
}

KeySlopes Sensitivity::own_part(std::size_t key) const {
  std::vector<const KeySlopes*> others;
  for (std::size_t other = 0; other < slopes_.size(); ++other) {
    if (other != key && has_effect(other)) others.push_back(&slopes_[other]);
  }
  KeySlopes own = slopes_[key];
  if (others.empty()) return own;
  Columns among(others.size());
  Numbers with_key;
  for (std::size_t i = 0; i < others.size(); ++i) {
    with_key.push_back(in_common(*others[i], own));
    for (const KeySlopes* other : others) among[i].push_back(in_common(*others[i], *other));
  }
  const Numbers parts = solve(among, with_key);
  for (std::size_t i = 0; i < others.size(); ++i) {
    for (std::size_t gap = 0; gap < own.first.size(); ++gap) {
      own.first[gap] -= parts[i] * others[i]->first[gap];
      own.second[gap] -= parts[i] * others[i]->second[gap];
      own.noise[gap] += parts[i] * parts[i] * others[i]->noise[gap];
    }
  }
  return own;
}

double Sensitivity::move_for(std::size_t key, const Numbers& gaps) const {
  return is_determined(key) ? -dot(mean_slopes(own_[key]), gaps) / in_common(own_[key], own_[key]) : 0;
}

bool Sensitivity::has_effect(std::size_t key) const { return is_beyond_noise(slopes_[key]); }

bool Sensitivity::is_determined(std::size_t key) const {
  return has_effect(key) && is_beyond_noise(own_[key]) &&
         in_common(own_[key], own_[key]) >
             kLeastOwnEffect * kLeastOwnEffect * in_common(slopes_[key], slopes_[key]);
}

std::optional<Sensitivity::SimilarKey> Sensitivity::most_similar_to(std::size_t key) const {
  std::optional<SimilarKey> similar;
  for (std::size_t other = 0; other < slopes_.size(); ++other) {
    if (other == key || !has_effect(other) || !has_effect(key)) continue;
    const KeySlopes& a = slopes_[key];
    const KeySlopes& b = slopes_[other];
    const double likeness = std::abs(in_common(a, b)) / std::sqrt(in_common(a, a) * in_common(b, b));
    if (!similar || likeness > similar->likeness) similar = {other, std::min(likeness, 1.0)};
  }
  return similar;
}

}  // namespace stampede
