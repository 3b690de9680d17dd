#include "sim/distribution.hpp"

#include <boost/math/special_functions/erf.hpp>

#include <cassert>
#include <numbers>

namespace stampede {
namespace {

/// One standard normal draw in a million is above the first of these, and none is above the second.
constexpr double kRarestNormal = 4.753;
constexpr double kBeyondNormal = 40;

double normal_above(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

double normal_quantile(double share) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (share <= 0 || share >= 1) return std::copysign(kRarestNormal, share - 0.5);
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * share, InDoubles());
}

}  // namespace

Distribution Distribution::lognormal(double p50, double p99) {
  constexpr double kNormalP99 = 2.3263478740408408;
  Distribution distribution(Shape::lognormal, p50);
  distribution.sigma_ = std::log(p99 / p50) / kNormalP99;
  return distribution;
}

Distribution Distribution::lognormal_with_mean(double mean, double stddev) {
  const double variance_of_log = std::log1p(stddev / mean * (stddev / mean));
  Distribution distribution(Shape::lognormal, mean * std::exp(-variance_of_log / 2));
  distribution.sigma_ = std::sqrt(variance_of_log);
  return distribution;
}

Distribution Distribution::uniform(double least, double most) {
  Distribution distribution(Shape::uniform, (least + most) / 2);
  distribution.least_ = least;
  distribution.most_ = most;
  return distribution;
}

Distribution Distribution::quantiles(std::span<const Quantile> points) {
  assert(points.size() >= 2);
  // A steeper last piece is a step to a second mode. To continue it would let the unmeasured tail decide
  // the mean.
  constexpr double kSteepestTail = 2.5;
  // No lognormal reaches 0, so a piece that rises from 0 begins at this share of its end.
  constexpr double kNearlyZero = 0.001;
  Distribution distribution(Shape::quantiles, 0);
  std::vector<Piece>& pieces = distribution.pieces_;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double from = std::clamp(normal_quantile(points[i - 1].share), -kRarestNormal, kRarestNormal);
    const double to = std::clamp(normal_quantile(points[i].share), -kRarestNormal, kRarestNormal);
    const double first = points[i - 1].value > 0 ? points[i - 1].value : kNearlyZero * points[i].value;
    pieces.push_back({from, to, first, first > 0 ? std::log(points[i].value / first) / (to - from) : 0});
  }
  const Piece low = pieces.front();
  const double least = points.front().value > 0 ? low.at(-kRarestNormal) : 0;
  pieces.insert(pieces.begin(),
                {{-kBeyondNormal, -kRarestNormal, least, 0}, {-kRarestNormal, low.from, least, low.slope}});
  const Piece tail{pieces.back().to, kRarestNormal, points.back().value,
                   std::min(pieces.back().slope, kSteepestTail)};
  pieces.insert(pieces.end(), {tail, {kRarestNormal, kBeyondNormal, tail.at(kRarestNormal), 0}});
  distribution.scale_ = distribution.mean_up_to(pieces.back().first);
  return distribution;
}

double Distribution::Piece::part_of_mean(double limit) const {
  const double cut = limit <= first ? from : limit >= at(to) ? to : from + std::log(limit / first) / slope;
  // With z shifted by the slope, the value times the normal density is again a normal density.
  const double shifted = normal_above(slope - cut) - normal_above(slope - from);
  const double below = shifted > 0 ? first * std::exp(slope * (slope / 2 - from) + std::log(shifted)) : 0;
  return below + limit * (normal_above(cut) - normal_above(to));
}

[[gnu::noinline, gnu::flatten]] double Distribution::draw_lognormal(Random random) const {
  return scale_ * std::exp(sigma_ * random.normal());
}

[[gnu::noinline]] double Distribution::draw_uniform_or_piece(Random random) const {
  if (shape_ == Shape::uniform) return std::lerp(least_, most_, random.uniform());
  const double z = random.normal();
  return std::ranges::lower_bound(pieces_, z, {}, &Piece::to)->at(z);
}

double Distribution::mean_up_to(double limit) const {
  if (limit <= least_) return limit;
  if (shape_ == Shape::uniform)
    return limit >= most_ ? scale_ : limit - (limit - least_) * (limit - least_) / (most_ - least_) / 2;
  if (shape_ == Shape::quantiles) {
    double sum = 0;
    for (const Piece& piece : pieces_) sum += piece.part_of_mean(std::min(limit, pieces_.back().first));
    return sum;
  }
  if (shape_ == Shape::exponential && scale_ > 0)
    return limit > 40 * scale_ ? scale_ : -scale_ * std::expm1(-limit / scale_);
  if (sigma_ == 0) return std::min(scale_, limit);
  const double z = std::log(limit / scale_) / sigma_;
  return mean() * normal_above(sigma_ - z) + limit * normal_above(z);
}

[[gnu::noinline]] double Distribution::quantile(double share) const {
  if (shape_ == Shape::uniform) return std::lerp(least_, most_, share);
  if (shape_ == Shape::exponential) return -scale_ * std::log1p(-share);
  const double z = normal_quantile(share);
  return shape_ == Shape::quantiles ? std::ranges::lower_bound(pieces_, z, {}, &Piece::to)->at(z)
                                    : scale_ * std::exp(sigma_ * z);
}

double Distribution::mean() const { return scale_ * std::exp(sigma_ * sigma_ / 2); }

}  // namespace stampede
