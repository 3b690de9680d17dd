#include "results/comparison/interval.hpp"

#include <boost/math/distributions/students_t.hpp>

namespace stampede {

/// By Welford's method, under which equal values have exactly their own mean, and no spread.
std::optional<MeanInterval> mean_interval(const std::vector<std::optional<double>>& sample) {
  double count = 0;
  double mean = 0;
  double squares = 0;
  for (const std::optional<double>& value : sample) {
    if (!value) return std::nullopt;
    const double surprise = *value - mean;
    mean += surprise / ++count;
    squares += surprise * (*value - mean);
  }
  if (count < 2) return MeanInterval{mean};
  const double t = quantile(boost::math::students_t(count - 1), 0.975);
  return MeanInterval{mean, t * std::sqrt(squares / (count - 1) / count)};
}

std::optional<MeanInterval> paired_difference(const std::vector<std::optional<double>>& sample,
                                              const std::vector<std::optional<double>>& baseline) {
  std::vector<std::optional<double>> differences(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (sample[i] && baseline[i]) differences[i] = *sample[i] - *baseline[i];
  }
  return mean_interval(differences);
}

}  // namespace stampede
