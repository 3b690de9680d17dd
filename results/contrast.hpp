#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "results/health.hpp"

namespace stampede {

/// Holds a run against its control. A span is the windows from an event to the next one.
class Contrast {
 public:
  Contrast(const Model& model, const Recording& run, const Recording& control, const Tolerances& tolerances);

  bool is_impaired(std::size_t window, Windows span) const;
  /// Whether the gap to the control is smaller at the end of the span than just before, by more than noise.
  bool is_closing(Windows span) const;
  double excess_queries(Windows span) const;
  std::optional<double> peak_factor(Windows span) const;

 private:
  /// The run's and the control's.
  std::pair<double, double> misses(Windows windows) const;
  double miss_gap(std::size_t window) const;
  bool misses_more(std::size_t window, Windows span) const;
  bool fails_more(std::size_t window) const;
  bool is_slower(std::size_t window) const;
  bool completes_fewer(std::size_t window) const;
  bool is_draining(Windows windows) const;

  const Model& model_;
  const Recording& run_;
  const Recording& control_;
  const Tolerances& tolerances_;
  std::vector<double> run_misses_{0};  // before each window
  std::vector<double> control_misses_{0};
};

}  // namespace stampede
