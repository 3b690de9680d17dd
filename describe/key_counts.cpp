#include "describe/key_counts.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace stampede {

void KeyCounts::add(std::uint64_t key) {
  if (std::uint64_t* count = frequent_.find(key)) {
    ++*count;
    return;
  }
  if (!sample_.has(key)) return;
  ++sampled_[key];
  if (sampled_.size() <= budget_) return;
  if (sample_.halvings++ == 0) set_frequent_keys_aside();
  sampled_.erase_if(
      [&](const auto& entry) { return !sample_.has(entry.key) || frequent_.contains(entry.key); });
}

void KeyCounts::set_frequent_keys_aside() {
  std::vector<std::uint64_t> counts;
  counts.reserve(sampled_.size());
  for (const auto& [key, count] : sampled_) counts.push_back(count);
  const auto first_left = counts.begin() + std::ssize(counts) / 8;
  std::ranges::nth_element(counts, first_left, std::greater());
  for (const auto& [key, count] : sampled_) {
    if (count > *first_left) frequent_[key] = count;
  }
}

CountSpectrum KeyCounts::spectrum() const {
  CountSpectrum spectrum;
  for (const auto& [key, count] : frequent_) spectrum[count] += 1;
  for (const auto& [key, count] : sampled_) spectrum[count] += sample_.weight();
  return spectrum;
}

}  // namespace stampede
