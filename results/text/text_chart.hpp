#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"

namespace stampede {

/// A small bar chart over time, for a terminal.
struct TextChart {
  std::string title;
  /// There is a value for each window.
  std::vector<std::optional<double>> values;
  /// A column that stands for several windows shows their least value if this is set, and otherwise their
  /// greatest, so that neither a dip nor a peak is hidden.
  bool shows_least = false;
  std::function<std::string(double)> label;
  /// If this is set, the axis begins at the least value instead of at zero, so that a dip is easy to see. It
  /// then spans at least this much, so that noise does not look like a dip.
  std::optional<double> least_span;
};

/// Draws the charts one above another, on one time axis that marks these times after its `start`.
std::string draw_charts(const std::vector<TextChart>& charts, Time start, Duration duration,
                        const std::vector<Time>& marks);

}  // namespace stampede
