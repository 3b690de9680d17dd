#pragma once

#include "base/units.hpp"

namespace stampede {

/// Hands out evenly spaced turns. The migrations of a rolled event share one pace, because its rate is for
/// all of them together.
class Pace {
 public:
  /// Takes the next turns that nobody has taken, and returns the time of the last.
  Time take_turns(Time now, double per_second, double count = 1) {
    if (last_turn_ < now) {
      since_ = now;
      turns_ = 0;
    }
    return last_turn_ = since_ + from_seconds((turns_ += count) / per_second);
  }

 private:
  Time since_{};
  Time last_turn_ = -kNever;
  double turns_ = 0;
};

}  // namespace stampede
