#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "models/recording/recording.hpp"
#include "workloads/dashboard/cells.hpp"

namespace stampede {

/// A row of the table of the series that a fit can match.
struct SeriesKind {
  std::string_view name;
  Measure measure;
  /// Returns the value in one window. For a rate, that is the count.
  std::optional<double> (*in)(const Window&);
  /// When a ratio or a latency is averaged over several windows, each window is weighted by this count.
  std::optional<Count> weight;
  /// The fluid model has the series too.
  bool is_estimated = true;
};

std::span<const SeriesKind> series_kinds();

/// Applies a variance-stabilizing transform to the value of a row that is `step` long, so that noise moves
/// small and large values alike.
double on_even_scale(Measure measure, double value, Duration step);

}  // namespace stampede
