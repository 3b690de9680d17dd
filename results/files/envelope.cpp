#include "results/files/envelope.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace stampede {

Envelope::Pair Envelope::extremes(Pair first, Pair second) {
  std::array values{first.earlier, first.later, second.earlier, second.later};
  const auto end = std::remove_if(values.begin(), values.end(), [](double v) { return std::isnan(v); });
  if (end == values.begin()) return first;
  const auto [least, greatest] = std::minmax_element(values.begin(), end);
  return {*std::min(least, greatest), *std::max(least, greatest)};
}

void Envelope::add(double time, std::span<const double> values) {
  if (stretches_.empty() || stretches_.back().rows == rows_per_stretch_) {
    if (stretches_.size() == most_stretches_) double_stretches();
    stretches_.push_back({{time, time}, {}, 1});
    for (const double value : values) stretches_.back().curves.push_back({value, value});
    return;
  }
  Stretch& last = stretches_.back();
  if (last.rows <= rows_per_stretch_ / 2) last.times.later = time;
  for (std::size_t curve = 0; curve < values.size(); ++curve) {
    Pair& pair = last.curves[curve];
    const double value = values[curve];
    pair = last.rows == 1 ? Pair{pair.earlier, value} : extremes(pair, {value, value});
  }
  ++last.rows;
}

void Envelope::double_stretches() {
  for (std::size_t i = 0; i < stretches_.size() / 2; ++i) {
    Stretch both = std::move(stretches_[2 * i]);
    const Stretch& second = stretches_[2 * i + 1];
    both.times.later = second.times.earlier;
    both.rows += second.rows;
    for (std::size_t curve = 0; curve < both.curves.size(); ++curve) {
      both.curves[curve] = extremes(both.curves[curve], second.curves[curve]);
    }
    stretches_[i] = std::move(both);
  }
  stretches_.resize(stretches_.size() / 2);
  rows_per_stretch_ *= 2;
}

template <class PairOf>
std::vector<double> Envelope::points(PairOf pair_of) const {
  std::vector<double> points;
  for (const Stretch& stretch : stretches_) {
    points.push_back(pair_of(stretch).earlier);
    if (stretch.rows > 1) points.push_back(pair_of(stretch).later);
  }
  return points;
}

std::vector<double> Envelope::times() const {
  return points([](const Stretch& stretch) { return stretch.times; });
}

std::vector<double> Envelope::values(std::size_t curve) const {
  return points([&](const Stretch& stretch) { return stretch.curves[curve]; });
}

}  // namespace stampede
