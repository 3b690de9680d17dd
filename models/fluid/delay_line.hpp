#pragma once

#include <algorithm>
#include <vector>

namespace stampede {

/// Amounts that fall due later, each spread evenly over a period.
class DelayLine {
 public:
  void add(double amount, double from, double to) {
    if (amount > 0) parts_.push_back({amount, from, std::max(from, to)});
  }

  double due_by(double time) const {
    double due = 0;
    for (const Part& part : parts_) due += part.due_by(time);
    return due;
  }

  /// Removes what is due, and returns how much that is.
  double take(double time) {
    const double due = due_by(time);
    for (Part& part : parts_) part = {part.amount - part.due_by(time), std::max(part.from, time), part.to};
    std::erase_if(parts_, [time](const Part& part) { return part.to <= time; });
    return due;
  }

  /// Multiplies every remaining delay by `factor`.
  void stretch(double now, double factor) {
    for (Part& part : parts_)
      part = {part.amount, now + factor * (part.from - now), now + factor * (part.to - now)};
  }

 private:
  struct Part {
    double amount;
    double from;
    double to;

    double due_by(double time) const {
      return time >= to ? amount : time <= from ? 0 : amount * (time - from) / (to - from);
    }
  };

  std::vector<Part> parts_;
};

}  // namespace stampede
