#pragma once

#include <functional>
#include <vector>

// This is the only part of the program that uses Eigen, which is slow to compile.

namespace stampede {

using Numbers = std::vector<double>;
/// A matrix, column by column.
using Columns = std::vector<Numbers>;

struct LeastSquares {
  /// This must always return the same number of residuals, and at least as many as there are unknowns.
  std::function<Numbers(const Numbers&)> residuals;
  Numbers start;
  /// This is the scale of each unknown. Slopes are measured over one step on either side.
  Numbers steps;
  /// If these are given, they serve as the slopes at every point, and none are measured.
  Columns slopes;
  /// The first move is no longer than this many steps.
  double reach = 0;
  /// The search ends when its moves are shorter than this many steps.
  double precision = 0;
  int most_rounds = 0;
};

/// Returns the point near the start at which the sum of the squared residuals is
/// least, by Levenberg-Marquardt.
Numbers minimize(const LeastSquares& problem);

/// Returns an x for which `matrix` x = `target`. A column that repeats the others gets 0.
Numbers solve(const Columns& matrix, const Numbers& target);

/// Returns the x with no negative part for which `matrix` x is nearest to `target`.
Numbers solve_non_negative(const Columns& matrix, const Numbers& target);

double dot(const Numbers& a, const Numbers& b);

}  // namespace stampede
