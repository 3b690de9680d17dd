#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "sim/random.hpp"

namespace stampede {

/// A distribution of numbers that are never negative.
class Distribution {
 public:
  struct Quantile {
    double share;
    double value;
  };

  static Distribution constant(double value) { return {Shape::constant, value}; }
  static Distribution exponential(double mean) { return {Shape::exponential, mean}; }
  static Distribution lognormal(double p50, double p99);
  static Distribution lognormal_with_mean(double mean, double stddev);
  /// Joins each two points by a piece of a lognormal, and goes on beyond the first and the last. The shares 0
  /// and 1 stand for one draw in a million, and no draw passes them. There must be two points, in order.
  static Distribution quantiles(std::span<const Quantile> points);
  static Distribution uniform(double least, double most);

  double draw(Random random) const {
    if (shape_ == Shape::exponential) return scale_ * random.exponential();
    if (shape_ == Shape::lognormal) return draw_lognormal(random);
    return shape_ == Shape::constant ? scale_ : draw_uniform_or_piece(random);
  }

  double mean() const;
  /// Returns the value below which this share of the draws lie. The share must be between 0 and 1.
  double quantile(double share) const;
  /// Returns the mean of the lesser of a draw and the limit, which may be negative.
  double mean_up_to(double limit) const;
  bool is_constant() const { return shape_ == Shape::constant; }

 private:
  enum class Shape : std::uint8_t { constant, exponential, lognormal, uniform, quantiles };
  /// While a standard normal draw z is from `from` to `to`, the value is `first * exp(slope * (z - from))`.
  struct Piece {
    double from;
    double to;
    double first;
    double slope;

    double at(double z) const { return first * std::exp(slope * (z - from)); }
    /// Returns what the piece adds to the distribution's `mean_up_to`.
    double part_of_mean(double limit) const;
  };

  Distribution(Shape shape, double scale) : shape_(shape), scale_(scale) {}
  double draw_lognormal(Random random) const;
  double draw_uniform_or_piece(Random random) const;

  Shape shape_;
  /// This is the median of a lognormal, and the mean of any other shape.
  double scale_;
  double sigma_ = 0;
  /// These are the bounds of a uniform distribution.
  double least_ = 0;
  double most_ = 0;
  std::vector<Piece> pieces_;
};

/// A distribution of times.
class Delay {
 public:
  explicit Delay(Distribution nanos) : nanos_(std::move(nanos)), mean_(from_nanos(nanos_.mean())) {}
  Delay() : Delay(Duration{}) {}
  explicit Delay(Duration constant) : Delay(Distribution::constant(static_cast<double>(constant.count()))) {}

  Duration draw(Random random) const {
    if (is_constant()) return mean_;
    return Duration(
        static_cast<std::int64_t>(std::min(nanos_.draw(random) + 0.5, static_cast<double>(kNever.count()))));
  }
  Duration mean() const { return mean_; }
  /// Returns the mean of the lesser of a draw and the limit, both in seconds.
  double mean_seconds_up_to(double limit) const { return nanos_.mean_up_to(limit * 1e9) / 1e9; }
  bool is_constant() const { return nanos_.is_constant(); }
  const Distribution& nanos() const { return nanos_; }

 private:
  Distribution nanos_;
  Duration mean_;
};

}  // namespace stampede
