#include "studies/plan/scale.hpp"

#include <algorithm>

namespace stampede {

Scale::Scale(std::string_view range, bool takes_fractions) : range_(parse_range(range)) {
  if (takes_fractions || !range_.has_whole_ends()) list_round_values();
}

void Scale::list_round_values() {
  const auto [kind, low, high] = range_;
  const std::int64_t base = kind == AmountKind::size ? 2 : 10;
  std::int64_t step = 1;
  for (std::int64_t value = low; value < high; value = (value / step + 1) * step) {
    values_.push_back(value);
    const std::int64_t widest = std::min(value > 0 ? value : high / 10'000, high - low) / 100;
    while (step <= widest / base) step *= base;
  }
  values_.push_back(high);
}

std::int64_t Scale::size() const {
  return is_of_counts() ? (range_.high - range_.low) / kMillionths + 1 : std::ssize(values_);
}

std::int64_t Scale::amount_at(std::int64_t index) const {
  return is_of_counts() ? range_.low + index * kMillionths : values_[index];
}

std::string Scale::operator[](std::int64_t index) const { return range_.text_of(amount_at(index)); }

std::int64_t Scale::moved(std::int64_t index, double share) const {
  const std::int64_t from = amount_at(index);
  const double distance = share * static_cast<double>(std::min(from, range_.high - range_.low));
  const auto target = static_cast<std::int64_t>(std::clamp(static_cast<double>(from) + distance,
                                                           static_cast<double>(range_.low),
                                                           static_cast<double>(range_.high)));
  const std::int64_t found = is_of_counts() ? (target - range_.low) / kMillionths
                                            : std::ranges::lower_bound(values_, target) - values_.begin();
  return std::clamp<std::int64_t>(found, 0, size() - 1);
}

}  // namespace stampede
