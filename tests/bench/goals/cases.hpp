#pragma once

#include <optional>
#include <span>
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

struct Case {
  std::string_view name;
  Figures (*measure)(const Bench&);
};

std::span<const Case> bench_cases();

}  // namespace stampede
