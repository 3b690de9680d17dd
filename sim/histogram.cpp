#include "sim/histogram.hpp"

#include <cmath>

namespace stampede {

/// Makes room to count every code from the least latency's to the greatest's.
void Histogram::widen() {
  const Code first = code_of(least_);
  counts_.insert(counts_.begin(), counts_.empty() ? 0 : first_code_ - first, 0);
  counts_.resize(code_of(most_) - first + 1);
  first_code_ = first;
}

[[gnu::noinline]] void Histogram::count_listed() {
  widen();
  std::uint64_t* const counts = counts_.data();
  const Code first = first_code_;
  for (const Code code : listed_) ++counts[code - first];
  counted_ += listed_.size();
  listed_.clear();
}

void Histogram::merge(const Histogram& other) {
  total_nanos_ += other.total_nanos_;
  least_ = std::min(least_, other.least_);
  most_ = std::max(most_, other.most_);
  listed_.insert(listed_.end(), other.listed_.begin(), other.listed_.end());
  if (listed_.size() >= kMostListed || other.counted_ > 0) count_listed();
  for (std::size_t i = 0; i < other.counts_.size(); ++i)
    counts_[other.first_code_ - first_code_ + i] += other.counts_[i];
  counted_ += other.counted_;
}

std::optional<double> Histogram::mean_nanos() const {
  return size() == 0 ? std::nullopt : std::optional(total_nanos_ / static_cast<double>(size()));
}

Histogram::Code Histogram::code_at(std::uint64_t rank) {
  if (counted_ == 0) {
    const auto wanted = listed_.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    std::ranges::nth_element(listed_, wanted);
    return *wanted;
  }
  count_listed();
  std::size_t i = 0;
  for (; rank > counts_[i]; ++i) rank -= counts_[i];
  return static_cast<Code>(first_code_ + i);
}

std::optional<Duration> Histogram::quantile(double share) {
  if (size() == 0) return std::nullopt;
  // The margin keeps a product such as 0.99 x 1000, which rounds just above 990, at rank 990.
  const double rank = std::ceil(share * static_cast<double>(size()) * (1 - 1e-14));
  const Code code = code_at(std::max<std::uint64_t>(1, static_cast<std::uint64_t>(rank)));
  const std::uint64_t dropped = std::max<std::uint64_t>(code / kSteps, 1) - 1;
  const std::uint64_t middle = ((code - dropped * kSteps) << dropped) + (std::uint64_t{1} << dropped) / 2;
  return std::clamp(Duration(middle), least_, most_);
}

}  // namespace stampede
