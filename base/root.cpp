#include "base/root.hpp"

#include <boost/math/tools/toms748_solve.hpp>

#include <cstdint>

namespace stampede {

double root_of(const std::function<double(double)>& rising, double low, double high, double tolerance) {
  const double at_high = rising(high);
  if (at_high <= 0 || low >= high) return high;
  const double at_low = rising(low);
  if (at_low >= 0) return low;
  std::uintmax_t most_calls = 100;
  const auto is_close = [tolerance](double a, double b) { return b - a <= tolerance; };
  const auto [a, b] =
      boost::math::tools::toms748_solve(rising, low, high, at_low, at_high, is_close, most_calls);
  return (a + b) / 2;
}

}  // namespace stampede
