#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace stampede {

/// A mean with its 95% interval, by Student's t.
struct MeanInterval {
  double mean = 0;
  /// This is half the interval's width. A sample of one value has no interval.
  std::optional<double> margin;

  std::optional<double> low() const { return margin ? std::optional(mean - *margin) : std::nullopt; }
  std::optional<double> high() const { return margin ? std::optional(mean + *margin) : std::nullopt; }
  bool excludes_zero() const { return margin && std::abs(mean) > *margin; }
};

/// How many standard errors make the margin of a 95% interval, for a sample of two or more values.
double errors_in_margin(double count);

/// There is no mean if a value is missing, because the mean of the runs that recovered would flatter those
/// that did not.
std::optional<MeanInterval> mean_interval(const std::vector<std::optional<double>>& sample);

/// Takes the mean of the differences seed by seed, which cancels the noise that two runs of one seed share.
std::optional<MeanInterval> paired_difference(const std::vector<std::optional<double>>& sample,
                                              const std::vector<std::optional<double>>& baseline);

/// The interval for the true rate of an outcome that occurred in some of a number of runs.
struct RateInterval {
  double low = 0;
  double high = 1;
};

/// Returns the exact 95% interval of Clopper and Pearson. If the outcome occurred in no run or in every run,
/// the interval is one-sided. `runs` must be above 0.
RateInterval rate_interval(std::size_t times, std::size_t runs);

}  // namespace stampede
