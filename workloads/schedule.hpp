#pragma once

#include <span>
#include <vector>

#include "base/units.hpp"
#include "sim/random.hpp"

namespace stampede {

/// A rate over time: linear between its points, and level before the first and after the last.
struct Schedule {
  struct Point {
    Time at;
    double per_second;
  };

  std::vector<Point> points;

  double at(Time time) const;
  double peak() const;
};

/// Generates the times at which requests arrive under a schedule.
///
/// The schedule's integral counts the requests expected so far. A step of 1 in that count gives constant
/// arrivals, and an exponential step gives Poisson arrivals, at any rate and with nothing thrown away.
class Pacer {
 public:
  Pacer(const Schedule& schedule, Time from, bool is_poisson, Random random);

  /// Returns the next arrival's time, or `kNever` once the rate has fallen to 0 for good.
  Time next();
  /// Fills in the next several times, which is much faster than one by one.
  void next(std::span<Time> times);

 private:
  /// A part of the schedule over which the rate is linear.
  struct Stretch {
    Time start;
    double rate;
    double slope;
    double expected;
    double gap_nanos;
  };

  double step(Random& random) const { return is_poisson_ ? random.exponential() : 1; }
  Time solve();

  bool is_poisson_;
  Random random_;
  Stretch stretch_{};
  std::vector<Stretch> later_;  // The last stretch comes first.
  double expected_ = 0;         // This counts the arrivals from the stretch's start to the next one.
};

}  // namespace stampede
