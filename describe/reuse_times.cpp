#include "describe/reuse_times.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace stampede {

ReuseTimes::ReuseTimes(std::size_t families, std::size_t budget) : budget_(budget) {
  assert(families <= 256);
  for (std::uint64_t edge = 1; edge < std::uint64_t{1} << 57; edge += 1 + edge / 4) edges_.push_back(edge);
  histograms_.assign(families, std::vector<double>(edges_.size()));
}

void ReuseTimes::add(std::uint64_t key, std::size_t family) {
  ++now_;
  if (const Followed* earlier = followed_.find(key)) {
    const auto bin = std::ranges::lower_bound(edges_, now_ - earlier->time) - edges_.begin();
    histograms_[earlier->family][bin] += sample_.weight();
    if (!sample_.has(now_)) followed_.erase(key);
  }
  if (!sample_.has(now_)) return;
  followed_[key] = {now_ & ((std::uint64_t{1} << 56) - 1), family & 0xff};
  if (followed_.size() <= budget_) return;
  ++sample_.halvings;
  followed_.erase_if([&](const auto& entry) { return !sample_.has(entry.value.time); });
}

std::vector<MissPoint> ReuseTimes::curve(std::size_t family) const {
  const std::vector<double>& histogram = histograms_[family];
  const auto is_own = [&](const auto& entry) { return entry.value.family == family; };
  const double never_again =
      std::ldexp(static_cast<double>(std::ranges::count_if(followed_, is_own)), sample_.halvings);
  const double total = std::max(1.0, std::accumulate(histogram.begin(), histogram.end(), never_again));
  std::vector<MissPoint> points;
  double reused = 0;
  for (std::size_t bin = 0; bin == 0 || edges_[bin - 1] < now_; ++bin) {
    reused += histogram[bin];
    points.push_back({static_cast<double>(std::min(edges_[bin], now_)), 1 - reused / total});
  }
  return points;
}

}  // namespace stampede
