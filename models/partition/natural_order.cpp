#include "models/partition/natural_order.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"

namespace stampede {
namespace {

/// Removes a run of digits from the front of the text, and returns something that sorts as its value does.
std::pair<std::size_t, std::string_view> take_number(std::string_view& text) {
  const std::size_t length = std::ranges::find_if_not(text, is_ascii_digit) - text.begin();
  const std::size_t zeros = std::min(text.find_first_not_of('0'), length);
  const std::string_view digits = text.substr(zeros, length - zeros);
  text.remove_prefix(length);
  return {digits.size(), digits};
}

}  // namespace

bool NaturalOrder::operator()(std::string_view a, std::string_view b) const {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (is_ascii_digit(left[0]) && is_ascii_digit(right[0])) {
      const auto order = take_number(left) <=> take_number(right);
      if (std::is_neq(order)) return std::is_lt(order);
    } else if (left[0] != right[0]) {
      return left.substr(0, 1) < right.substr(0, 1);
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? a < b : left.empty();
}

}  // namespace stampede
