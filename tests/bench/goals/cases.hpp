#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/bench/goals/bench.hpp"

namespace stampede {

struct Goal {
  enum class Side { at_least, at_most };

  Side side;
  double limit;

  bool is_met_by(double value) const { return side == Side::at_least ? value >= limit : value <= limit; }
};

inline Goal at_least(double limit) { return {Goal::Side::at_least, limit}; }
inline Goal at_most(double limit) { return {Goal::Side::at_most, limit}; }

/// One line of the benchmark's table.
struct Figure {
  std::string what;
  double value = 0;
  std::string_view unit;
  std::optional<Goal> goal;
  /// What the value was worked out from.
  std::string raw;
};

using Figures = std::vector<Figure>;

inline double mebibytes(double bytes) { return bytes / (1 << 20); }

/// These divide the CPU time of a request, the wall time and the CPU time.
Figure cost_ratio(const std::string& what, const Measured& over, const Measured& under,
                  std::optional<Goal> goal);
Figure wall_ratio(const std::string& what, const Measured& over, const Measured& under,
                  std::optional<Goal> goal);
Figure cpu_ratio(const std::string& what, const Measured& over, const Measured& under,
                 std::optional<Goal> goal);

struct Case {
  std::string_view name;
  Figures (*measure)(const Bench&);
};

Figures false_approvals(const Bench& bench);

std::vector<Case> speed_cases();
std::vector<Case> size_cases();
std::vector<Case> study_cases();
/// Returns all of those.
std::vector<Case> bench_cases();

}  // namespace stampede
