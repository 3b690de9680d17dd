#include "workloads/zipf.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stampede {
namespace {

constexpr double kBandsPerFold = 64;
constexpr double kLeastWeight = 1e-30;

/// A probability as a share of all 64-bit values.
std::uint64_t as_bits(double probability) {
  return probability >= 1 ? Random::max() : static_cast<std::uint64_t>(std::max(probability, 0.0) * 0x1p64);
}

}  // namespace

Zipf::Zipf(std::uint64_t ranks, double exponent) : exponent_(exponent) {
  std::vector<double> envelopes;
  for (std::uint64_t first = 1; first <= ranks; first += bands_.back().count) {
    const auto start = static_cast<double>(first);
    if (weight(start) < kLeastWeight) break;
    const auto left = static_cast<double>(ranks - first + 1);
    const double wanted = exponent > 0 ? start / (kBandsPerFold * exponent) : left;
    const auto count = static_cast<std::uint64_t>(std::clamp(wanted, 1.0, left));
    bands_.push_back({first, count, weight_of(first, count)});
    total_weight_ += bands_.back().share;
    envelopes.push_back(weight(start) * static_cast<double>(count));
    const double least_accepted = weight(static_cast<double>(first + count - 1) / start);
    columns_.push_back({Random::max(), as_bits(least_accepted), first, count & ((1ULL << 44) - 1),
                        columns_.size() & ((1U << 20) - 1)});
  }
  for (Band& band : bands_) band.share /= total_weight_;
  link_aliases(std::move(envelopes));
}

/// Vose's construction of Walker's alias table.
void Zipf::link_aliases(std::vector<double> heights) {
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

double Zipf::weight(double rank) const { return std::pow(rank, -exponent_); }

/// The integral from half a rank before to half a rank after, which differs from the sum by under 10^-4.
double Zipf::weight_of(std::uint64_t first, std::uint64_t count) const {
  if (count == 1) return weight(static_cast<double>(first));
  const double low = static_cast<double>(first) - 0.5;
  const double span = std::log1p(static_cast<double>(count) / low);
  const double power = 1 - exponent_;
  return low * weight(low) * (power == 0 ? span : std::expm1(power * span) / power);
}

[[gnu::noinline]] bool Zipf::accepts(const Column& band, std::uint64_t rank, std::uint64_t luck) const {
  return unit_interval(luck) < weight(static_cast<double>(rank) / static_cast<double>(band.first));
}

double Zipf::share(std::uint64_t rank) const { return weight(static_cast<double>(rank)) / total_weight_; }

}  // namespace stampede
