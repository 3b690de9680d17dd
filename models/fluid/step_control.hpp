#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace stampede {

/// Chooses the length of a fluid run's steps, so that nothing changes much in one of them.
class StepControl {
 public:
  /// A quantity to watch, and by how much it may change in one step.
  struct Signal {
    double value;
    double tolerance;
  };

  double next_step() const { return step_; }

  /// Restarts the steps from this length, because something sudden has happened at the time `now`.
  void restart(double now, double step) {
    restarted_ = now;
    step_ = shortest_ = step;
    values_.clear();
  }

  /// Takes the signals after a step of so many seconds, which ended at the time `now`.
  void observe(const std::vector<Signal>& signals, double seconds, double now) {
    constexpr double kMostGrowth = 1.5;
    // A signal that never settles must not hold a long run to tiny steps.
    constexpr double kMostStepsPerFold = 400;
    double change = 0;
    for (std::size_t i = 0; i < values_.size(); ++i)
      change = std::max(change, std::abs(signals[i].value - values_[i]) / signals[i].tolerance);
    values_.resize(signals.size());
    std::ranges::transform(signals, values_.begin(), &Signal::value);
    const double fitting = std::max(seconds, step_ / 4) / std::max(change, 1e-9);
    step_ = std::max({std::clamp(fitting, step_ / 2, step_ * kMostGrowth), shortest_,
                      (now - restarted_) / kMostStepsPerFold});
    step_ = std::min(step_, std::max(kLongestEarlyStep, now / kLeastStepsPerFold));
  }

 private:
  static constexpr double kLongestEarlyStep = 0.5;
  static constexpr double kLeastStepsPerFold = 200;

  double step_ = 0;
  double shortest_ = 0;
  double restarted_ = 0;
  std::vector<double> values_;
};

}  // namespace stampede
