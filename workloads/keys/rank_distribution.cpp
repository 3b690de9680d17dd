#include "workloads/keys/rank_distribution.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace stampede {
namespace {

constexpr double kBandsPerFold = 64;
constexpr double kLeastWeight = 1e-30;

/// Returns a probability as a share of all 64-bit values.
std::uint64_t as_bits(double probability) {
  return probability >= 1 ? Random::max() : static_cast<std::uint64_t>(std::max(probability, 0.0) * 0x1p64);
}

}  // namespace

RankDistribution RankDistribution::zipf(std::uint64_t ranks, double exponent, double offset) {
  RankDistribution law(exponent, offset);
  std::vector<double> envelopes;
  for (std::uint64_t first = 1; first <= ranks; first = law.next_rank()) {
    const auto start = static_cast<double>(first);
    if (law.weight(start) < kLeastWeight) break;
    const auto left = static_cast<double>(ranks - first + 1);
    const double wanted = exponent > 0 ? (start + offset) / (kBandsPerFold * exponent) : left;
    const auto count = static_cast<std::uint64_t>(std::clamp(wanted, 1.0, left));
    law.add_band(count, law.weight_of(first, count));
    envelopes.push_back(law.weight(start) * static_cast<double>(count));
  }
  law.finish(std::move(envelopes));
  return law;
}

RankDistribution RankDistribution::of_classes(std::vector<KeyClass> classes) {
  std::erase_if(classes, [](const KeyClass& one) { return one.share_of_one() < kLeastWeight; });
  assert(!classes.empty());
  std::ranges::stable_sort(classes, std::greater<>(), &KeyClass::share_of_one);
  RankDistribution law(0, 0);
  std::vector<double> envelopes;
  for (const KeyClass& one : classes) {
    law.add_band(one.keys, one.share);
    envelopes.push_back(one.share);
  }
  law.finish(std::move(envelopes));
  return law;
}

void RankDistribution::add_band(std::uint64_t count, double band_weight) {
  const std::uint64_t first = next_rank();
  bands_.push_back({first, count, band_weight});
  total_weight_ += band_weight;
  const double least_accepted = weight(static_cast<double>(first + count - 1), static_cast<double>(first));
  columns_.push_back({Random::max(), as_bits(least_accepted), first, count & ((1ULL << 44) - 1),
                      columns_.size() & ((1U << 20) - 1)});
}

/// A band's envelope is the weight that it would have if all its ranks were as popular as its first.
void RankDistribution::finish(std::vector<double> envelopes) {
  for (Band& band : bands_) band.share /= total_weight_;
  link_aliases(std::move(envelopes));
}

/// This is Vose's construction of Walker's alias table.
void RankDistribution::link_aliases(std::vector<double> heights) {
  const double mean =
      std::accumulate(heights.begin(), heights.end(), 0.0) / static_cast<double>(heights.size());
  std::vector<std::size_t> low;
  std::vector<std::size_t> high;
  for (std::size_t i = 0; i < heights.size(); ++i) ((heights[i] /= mean) < 1 ? low : high).push_back(i);
  while (!low.empty() && !high.empty()) {
    const std::size_t taker = low.back();
    const std::size_t giver = high.back();
    low.pop_back();
    columns_[taker].keep_below = as_bits(heights[taker]);
    columns_[taker].alias = giver & ((1U << 20) - 1);
    if ((heights[giver] -= 1 - heights[taker]) >= 1) continue;
    high.pop_back();
    low.push_back(giver);
  }
}

double RankDistribution::weight(double rank, double earlier) const {
  return std::pow((rank + offset_) / (earlier + offset_), -exponent_);
}

/// Returns the integral from half a rank before to half a rank after, which differs from the sum
/// by under 10^-4.
double RankDistribution::weight_of(std::uint64_t first, std::uint64_t count) const {
  if (count == 1) return weight(static_cast<double>(first));
  const double low = static_cast<double>(first) - 0.5;
  const double span = std::log1p(static_cast<double>(count) / (low + offset_));
  const double power = 1 - exponent_;
  return (low + offset_) * weight(low) * (power == 0 ? span : std::expm1(power * span) / power);
}

[[gnu::noinline]] bool RankDistribution::accepts(const Column& band, std::uint64_t rank,
                                                 std::uint64_t uniform) const {
  return unit_interval(uniform) < weight(static_cast<double>(rank), static_cast<double>(band.first));
}

double RankDistribution::share(std::uint64_t rank) const {
  assert(rank >= 1);
  if (exponent_ > 0) return weight(static_cast<double>(rank)) / total_weight_;
  if (rank >= next_rank()) return 0;
  const Band& band = *(std::ranges::upper_bound(bands_, rank, {}, &Band::first) - 1);
  return band.share / static_cast<double>(band.count);
}

}  // namespace stampede
