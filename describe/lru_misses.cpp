#include "describe/lru_misses.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace stampede {

void LruMisses::add(std::uint64_t key) {
  ++requests_;
  if (!sample_.has(key)) return;
  if (latest_ + 1 >= tree_.size()) renumber();
  const auto weight = sample_.weight();
  std::size_t& position = positions_[key];
  if (position == 0) {
    first_requests_ += weight;
  } else {
    distances_[std::bit_width((positions_.size() - marks_up_to(position)) << sample_.halvings)] += weight;
    mark(position, -1);
  }
  mark(position = ++latest_, 1);
  if (positions_.size() <= budget_) return;
  ++sample_.halvings;
  positions_.erase_if([&](const auto& entry) { return !sample_.has(entry.key); });
  renumber();
}

/// Closes the gaps between the positions, and makes room for as many requests again as there are keys.
void LruMisses::renumber() {
  std::vector<std::size_t> renumbered(latest_ + 1);
  for (const auto& entry : positions_) renumbered[entry.value] = 1;
  std::partial_sum(renumbered.begin(), renumbered.end(), renumbered.begin());
  for (auto& entry : positions_) entry.value = renumbered[entry.value];
  latest_ = positions_.size();
  tree_.assign(2 * latest_ + 1024, 0);
  for (std::size_t position = 1; position <= latest_; ++position) mark(position, 1);
}

void LruMisses::mark(std::size_t position, std::int32_t change) {
  for (; position < tree_.size(); position += position & -position) tree_[position] += change;
}

std::size_t LruMisses::marks_up_to(std::size_t position) const {
  std::size_t marks = 0;
  for (; position > 0; position &= position - 1) marks += tree_[position];
  return marks;
}

std::vector<MissPoint> LruMisses::curve() const {
  std::vector<MissPoint> points;
  for (int power = 0; std::ldexp(0.5, power) < first_requests_; ++power) {
    const double capacity = std::ldexp(1.0, power);
    const double misses = std::accumulate(distances_.begin() + power + 1, distances_.end(), first_requests_);
    if (1000 * capacity >= first_requests_) points.push_back({capacity, std::min(1.0, misses / requests_)});
  }
  return points;
}

}  // namespace stampede
