#include "scenario/uncertain_key.hpp"

#include <boost/random/sobol.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/random.hpp"

namespace stampede {

double UncertainKey::at(double share) const {
  constexpr double kRarest = 0.001;
  const double value = values.quantile(std::clamp(share, kRarest, 1 - kRarest));
  return is_whole || kind == AmountKind::size ? std::round(value) : std::stod(fmt::format("{:.6g}", value));
}

/// The seed is an index into Sobol's sequence. A digital shift keeps that even, and takes it off the corners.
double UncertainKey::drawn(std::uint64_t seed) const {
  boost::random::sobol points(dimension + 1);
  points.seed(seed % (std::uint64_t{1} << 32));
  points.discard(dimension);
  return at(unit_interval(points() ^ mix(dimension + 1)));
}

std::string UncertainKey::text_of(double value) const {
  if (kind == AmountKind::time) return format_duration(from_seconds(value));
  return kind == AmountKind::size ? format_bytes(static_cast<Bytes>(value)) : fmt::format("{}", value);
}

}  // namespace stampede
