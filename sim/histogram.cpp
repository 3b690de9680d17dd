#include "sim/histogram.hpp"

#include <cmath>

namespace stampede {

[[gnu::noinline]] void Histogram::count_listed() {
  octaves_.resize((std::size_t{1} << 16) / kSteps);
  for (const Code code : listed_) {
    auto& counts = octaves_[code / kSteps];
    if (counts.empty()) counts.resize(kSteps);
    ++counts[code % kSteps];
  }
  counted_ += listed_.size();
  listed_.clear();
}

void Histogram::merge(const Histogram& other) {
  listed_.insert(listed_.end(), other.listed_.begin(), other.listed_.end());
  if (listed_.size() >= kMostListed || other.counted_ > 0) count_listed();
  for (std::size_t octave = 0; octave < other.octaves_.size(); ++octave) {
    const auto& theirs = other.octaves_[octave];
    if (!theirs.empty()) octaves_[octave].resize(kSteps);
    for (std::size_t step = 0; step < theirs.size(); ++step) octaves_[octave][step] += theirs[step];
  }
  counted_ += other.counted_;
  total_nanos_ += other.total_nanos_;
  least_ = std::min(least_, other.least_);
  most_ = std::max(most_, other.most_);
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
  for (std::size_t octave = 0;; ++octave) {
    for (std::size_t step = 0; step < octaves_[octave].size(); ++step) {
      if (rank <= octaves_[octave][step]) return static_cast<Code>(octave * kSteps + step);
      rank -= octaves_[octave][step];
    }
  }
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
