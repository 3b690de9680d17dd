#pragma once

#include <functional>
#include <vector>

#include "base/least_squares.hpp"
#include "studies/fit/free_key.hpp"
#include "studies/fit/observed.hpp"

namespace stampede {

/// An observed value that a run has a window for.
struct ObservedPoint {
  std::size_t series;
  std::size_t window;
  double value;
};

/// Runs a scenario with its free keys at some positions, and compares it with what was observed.
class Trials {
 public:
  /// With `estimates`, a trial is a fluid run unless it confirms. `after_run` is called after each
  /// simulation, perhaps on several threads at once.
  Trials(ScenarioSource source, std::vector<FreeKey> keys, const Observed& observed, bool estimates,
         std::function<void()> after_run);

  const std::vector<FreeKey>& keys() const { return keys_; }
  const std::vector<ObservedPoint>& points() const { return points_; }
  /// Returns the number of observed values that lie in the warm-up or past the end.
  std::size_t points_left_out() const { return points_left_out_; }

  ScenarioSource source_at(const Numbers& positions) const;
  /// Returns the positions, drawn towards the start until the scenario accepts them, and rounded as
  /// it holds them.
  Numbers allowed(Numbers positions) const;

  struct Trial {
    Numbers positions;
    /// This is added to the scenario's seed.
    std::uint64_t seed_offset = 0;
    /// The trial is part of the answer, not of the search, and so is always simulated.
    bool confirms = false;
  };
  /// Returns the simulated value at each point, which is 0 where the run has none.
  Numbers simulated(const Trial& trial) const;
  /// Runs the trials in parallel. For each, it returns the residual (simulated minus observed) at each point,
  /// on the scale of `on_even_scale`.
  Columns gaps(const std::vector<Trial>& trials) const;
  /// Returns, for each series, the mean square of these numbers at its points.
  Numbers mean_squares(const Numbers& at_points) const;
  /// Makes one run. For each range of a moving average, it returns the geometric mean of the series'
  /// mean squared gaps.
  Numbers errors_by_range(const Numbers& positions, const std::vector<Duration>& ranges) const;

 private:
  Scenario scenario_at(const Trial& trial) const;
  std::vector<Window> windows_of(const Trial& trial) const;
  Numbers values_in(const std::vector<Window>& windows, Duration range) const;
  Numbers gaps_from(Numbers values) const;

  ScenarioSource source_;
  std::vector<FreeKey> keys_;
  const Observed& observed_;
  bool estimates_;
  std::function<void()> after_run_;
  std::vector<ObservedPoint> points_;
  std::size_t points_left_out_ = 0;
};

}  // namespace stampede
