#include "base/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace stampede {

std::string grouped(double count) {
  if (std::abs(count) >= 1e19) return fmt::format("{:.3g}", count);
  std::string digits = fmt::format("{:.0f}", std::abs(count));
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return count < -0.5 ? "-" + digits : digits;
}

std::string rounded(double number) {
  if (number == std::floor(number) || !(std::abs(number) < 100)) return grouped(number);
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(number)))), 1, 12);
  std::string text = fmt::format("{:.{}f}", number, decimals);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string percent(double share) {
  const double edge = std::min(std::abs(share), std::abs(1 - share));
  const int decimals = edge == 0 ? 0 : std::clamp(-static_cast<int>(std::floor(std::log10(edge))) - 1, 1, 7);
  return fmt::format("{:.{}f}%", 100 * share, decimals);
}

std::string rough_percent(double share) {
  if (share > 0.99 && share < 1) return percent(share);
  return share < 0.1 ? fmt::format("{:.2g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

std::string seconds(Duration time) {
  const double value = to_seconds(time);
  return (value < 1 ? rounded(value) : fmt::format("{:.10g}", std::round(value * 100) / 100)) + " s";
}

std::string counted(double count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(count), count == 1 ? one : many);
}

}  // namespace stampede
