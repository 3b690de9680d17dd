#include "results/summary/interval.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

#include <cassert>

namespace stampede {
namespace {

/// Boost would otherwise compute in long double, which only makes this file slow to compile.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double errors_in_margin(double count) {
  return quantile(boost::math::students_t_distribution<double, InDouble>(count - 1), 0.975);
}

/// This uses Welford's method, under which equal values have exactly their own mean, and no spread.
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
  return MeanInterval{mean, errors_in_margin(count) * std::sqrt(squares / (count - 1) / count)};
}

std::optional<MeanInterval> paired_difference(const std::vector<std::optional<double>>& sample,
                                              const std::vector<std::optional<double>>& baseline) {
  std::vector<std::optional<double>> differences(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (sample[i] && baseline[i]) differences[i] = *sample[i] - *baseline[i];
  }
  return mean_interval(differences);
}

RateInterval rate_interval(std::size_t times, std::size_t runs) {
  assert(runs > 0 && times <= runs);
  const auto yes = static_cast<double>(times);
  const auto no = static_cast<double>(runs - times);
  const double tail = yes == 0 || no == 0 ? 0.05 : 0.025;
  return {yes == 0 ? 0 : boost::math::ibeta_inv(yes, no + 1, tail, InDouble()),
          no == 0 ? 1 : boost::math::ibeta_inv(yes + 1, no, 1 - tail, InDouble())};
}

}  // namespace stampede
