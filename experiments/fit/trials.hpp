#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "experiments/fit/free_key.hpp"
#include "experiments/fit/least_squares.hpp"
#include "experiments/fit/observed.hpp"

namespace stampede {

/// An observed value that a run has a window for.
struct ObservedPoint {
  std::size_t series;
  std::size_t window;
  double value;
};

/// Runs a scenario with its free keys at some positions, and holds it against what was observed.
class Trials {
 public:
  /// `after_run` is called after each simulation, perhaps on several threads at once.
  Trials(ScenarioSource source, std::vector<FreeKey> keys, const Observed& observed,
         std::function<void()> after_run);

  const std::vector<FreeKey>& keys() const { return keys_; }
  const std::vector<ObservedPoint>& points() const { return points_; }
  /// The observed values that lie in the warm-up or past the end.
  std::size_t points_left_out() const { return points_left_out_; }

  ScenarioSource source_at(const Numbers& positions) const;
  /// The positions, drawn towards the start until the scenario accepts them, and rounded as it holds them.
  Numbers allowed(Numbers positions) const;

  struct Trial {
    Numbers positions;
    /// Added to the scenario's seed.
    std::uint64_t luck = 0;
  };
  /// The simulated value at each point; 0 where the run has none.
  Numbers simulated(const Trial& trial) const;
  /// For each trial, simulated less observed at each point, on the even scale. They run side by side.
  Columns gaps(const std::vector<Trial>& trials) const;
  /// For each series, the mean square of these numbers at its points.
  Numbers mean_squares(const Numbers& at_points) const;

 private:
  Scenario scenario_at(const Trial& trial) const;
  Numbers gaps_of(const Trial& trial) const;

  ScenarioSource source_;
  std::vector<FreeKey> keys_;
  const Observed& observed_;
  std::function<void()> after_run_;
  std::vector<ObservedPoint> points_;
  std::size_t points_left_out_ = 0;
};

}  // namespace stampede
