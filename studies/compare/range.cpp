#include "studies/compare/range.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>

#include "base/error.hpp"
#include "base/table/numbers.hpp"
#include "base/units.hpp"

namespace stampede {
namespace {

struct Amount {
  AmountKind kind;
  std::int64_t value;
};

Amount read_amount(std::string_view typed) {
  constexpr double kLargestNumber = 1e12;
  std::string text(typed);
  std::erase_if(text, [](char c) { return std::string_view("_\"' ").find(c) != std::string_view::npos; });
  if (const double number = parse_exactly<double>(text).value_or(-1); number >= 0 && number <= kLargestNumber)
    return {AmountKind::number, std::llround(static_cast<long double>(number) * kMillionths)};
  if (const auto time = parse_duration(text)) return {AmountKind::time, time->count()};
  if (const auto size = parse_bytes(text)) return {AmountKind::size, static_cast<std::int64_t>(*size)};
  throw InputError(
      fmt::format("found {}, wanted a number from 0 to 1e12, a time or a size", in_quotes(typed)));
}

std::int64_t read_step(std::string_view text, std::size_t colon, const ValueRange& range) {
  if (colon == std::string_view::npos) {
    if (range.has_whole_ends()) return kMillionths;
    throw InputError(fmt::format("{} needs a step; write LOW..HIGH:STEP, such as 1..3:0.5 or 10s..1m:10s",
                                 in_quotes(text)));
  }
  const Amount step = read_amount(text.substr(colon + 1));
  if (step.value == 0)
    throw InputError(fmt::format("the step of {} is 0; wanted one above 0", in_quotes(text)));
  if (step.kind != range.kind)
    throw InputError(fmt::format("the step of {} is not of the same kind as its ends; give each its unit",
                                 in_quotes(text)));
  return step.value;
}

}  // namespace

std::string ValueRange::text_of(std::int64_t amount) const {
  if (kind == AmountKind::time) return format_duration(Duration(amount));
  if (kind == AmountKind::size) return format_bytes(amount);
  std::string text = fmt::format("{}.{:06}", amount / kMillionths, amount % kMillionths);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

ValueRange parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos || text.find("...") != std::string_view::npos)
    throw InputError(fmt::format("found {}, wanted LOW..HIGH, such as 4..32 or 10s..5m", in_quotes(text)));
  const Amount low = read_amount(text.substr(0, dots));
  const Amount high = read_amount(text.substr(dots + 2));
  if (low.kind != high.kind && low.value != 0)
    throw InputError(fmt::format("the ends of {} are not of one kind; give each its unit", in_quotes(text)));
  if (low.value > high.value)
    throw InputError(
        fmt::format("{} runs downwards, and so is empty; put the lower end first", in_quotes(text)));
  return {high.kind, low.value, high.value};
}

bool is_range(std::string_view text) {
  return text.find("..") != std::string_view::npos &&
         text.find_first_of("/\"'[{") == std::string_view::npos &&
         (std::isdigit(static_cast<unsigned char>(text.front())) != 0 || text.front() == '.' ||
          text.front() == '-');
}

std::vector<std::string> values_in_range(std::string_view text, std::int64_t most) {
  const std::size_t colon = text.find(':');
  const ValueRange range = parse_range(text.substr(0, colon));
  const std::int64_t step = read_step(text, colon, range);
  const std::int64_t count = (range.high - range.low) / step + 1;
  if (count > most)
    throw InputError(
        fmt::format("{} has {} values, and the limit is {}; give it a larger step, as LOW..HIGH:STEP",
                    in_quotes(text), count, most));
  std::vector<std::string> values;
  values.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) values.push_back(range.text_of(range.low + i * step));
  return values;
}

}  // namespace stampede
