#include "workloads/trace/log_fields.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/error.hpp"
#include "base/table/numbers.hpp"

namespace stampede {

std::uint32_t whole_field(const LineReader& lines, std::string_view name, std::string_view text) {
  if (const auto value = parse_exactly<std::uint32_t>(text)) return *value;
  lines.fail(fmt::format("the {} is {}; wanted a whole number below 2^32", name, in_quotes(text)));
}

Duration seconds_field(const LineReader& lines, std::string_view name, std::string_view text) {
  if (const auto value = parse_decimal_time(text); value && *value >= Duration{}) return *value;
  lines.fail(fmt::format("the {} is {}; wanted seconds, from 0 to 2^32", name, in_quotes(text)));
}

char hex_byte(const LineReader& lines, std::string_view text) {
  const std::string_view digits = text.substr(0, 2);
  unsigned char byte = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2) {
    lines.fail(fmt::format("an escape holds {}; wanted two hexadecimal digits", in_quotes(digits)));
  }
  return static_cast<char>(byte);
}

}  // namespace stampede
