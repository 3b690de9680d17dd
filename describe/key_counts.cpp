#include "describe/key_counts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "base/mix.hpp"

namespace stampede {

void KeyCounts::add(std::uint64_t key) {
  if (std::uint64_t* count = frequent_.find(key)) {
    ++*count;
    return;
  }
  if (!is_sampled(key)) return;
  ++sampled_[key];
  if (sampled_.size() <= budget_) return;
  if (halvings_++ == 0) set_frequent_keys_aside();
  sampled_.erase_if(
      [&](const auto& entry) { return !is_sampled(entry.key) || frequent_.contains(entry.key); });
}

bool KeyCounts::is_sampled(std::uint64_t key) const { return std::countr_zero(mix(key, 1)) >= halvings_; }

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
  for (const auto& [key, count] : sampled_) spectrum[count] += std::ldexp(1.0, halvings_);
  return spectrum;
}

}  // namespace stampede
