#pragma once

#include "studies/fit/sensitivity.hpp"
#include "studies/fit/trials.hpp"

namespace stampede {

/// Looks for the positions at which the runs are closest to what was observed.
///
/// Each series is weighted by the inverse of its own residual, as in maximum likelihood when each has noise
/// of unknown size. So no unit counts for more than another, and a series that the model cannot follow does
/// not distort the others.
class Search {
 public:
  /// The search starts from the scenario's own values.
  explicit Search(const Trials& trials);

  const Numbers& positions() const { return positions_; }

  /// Moves one key at a time by `steps` of its steps, for as long as that helps. This crosses stretches where
  /// slopes say nothing, because a key has no effect or takes only whole numbers.
  void probe(double steps);
  /// Follows the slopes, measured over `steps` steps on either side. Returns the last slopes.
  Sensitivity descend(double steps);
  void move_to(const Numbers& positions) { positions_ = trials_.allowed(positions); }

  /// Returns the weighted residuals at the current positions under this many seeds, starting after
  /// the scenario's own.
  Columns gaps_under(std::size_t seeds) const;

 private:
  /// Returns for each series, the root mean square of its gaps.
  Numbers spreads_of(const Numbers& gaps) const;
  double cost_of(const Numbers& gaps) const;
  /// Weights the residuals, and turns each series into its Haar wavelets. That keeps every sum of squares,
  /// and gathers a trend or a burst into a few numbers that stand out from the noise.
  Numbers weighted(Numbers gaps) const;
  double step_of(std::size_t key) const;
  Sensitivity take_slopes(double steps);
  Columns slopes(double steps, std::uint64_t seed_offset) const;
  void settle_at(const Numbers& positions, Numbers gaps);

  const Trials& trials_;
  Numbers positions_;
  Numbers gaps_;
  Numbers spreads_;
};

}  // namespace stampede
