#pragma once

#include <cstdint>
#include <utility>

#include "base/units.hpp"

namespace stampede {

/// A count that changes over time, such as the length of a queue, and its integral over time.
class Gauge {
 public:
  std::int64_t level() const { return level_; }

  void add(Time now, std::int64_t change) {
    area_nanos_ += static_cast<double>(level_) * static_cast<double>((now - since_).count());
    since_ = now;
    level_ += change;
  }
  /// Adds 1 to the level for this long. That time must be over when the integral is next taken.
  void add_for(Duration time) { area_nanos_ += static_cast<double>(time.count()); }

  /// Returns the integral since it was last taken, in nanoseconds.
  double take_integral(Time now) {
    add(now, 0);
    taken_nanos_ += area_nanos_;
    return std::exchange(area_nanos_, 0);
  }
  /// Returns the integral since the start, in nanoseconds.
  double whole_integral(Time now) const {
    return taken_nanos_ + area_nanos_ +
           static_cast<double>(level_) * static_cast<double>((now - since_).count());
  }

 private:
  std::int64_t level_ = 0;
  Time since_{};
  double area_nanos_ = 0;
  double taken_nanos_ = 0;
};

}  // namespace stampede
