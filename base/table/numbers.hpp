#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/units.hpp"

namespace stampede {

/// No time in a table may be further from zero than this. Every 32-bit Unix time fits, and the difference of
/// two times cannot overflow.
inline constexpr Duration kLatestTimestamp = std::chrono::seconds{std::int64_t{1} << 32};

/// Returns the number, if it is the whole of the text and fits.
template <class Number>
std::optional<Number> parse_exactly(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

inline bool is_finite_number(std::string_view text) {
  return std::isfinite(parse_exactly<double>(text).value_or(NAN));
}

/// Reads "1700000000.123456789" or "2e-05" as a count of `unit`s. No double is used,
/// so every nanosecond is kept. Returns none if it is no such number or passes `kLatestTimestamp`.
std::optional<Duration> parse_decimal_time(std::string_view text, Duration unit = std::chrono::seconds{1});

/// Normalizes the numbers of one table: "1.234,5" becomes "1234.5". Only a single mark before three digits,
/// as in "1,234", is ambiguous. The table's other numbers decide what it means.
class NumberStyle {
 public:
  /// With `likeliest`, an ambiguous number is not refused, which only a stored scenario may ask for.
  enum class Wanted { whole, fraction, likeliest, any };

  explicit NumberStyle(char field_separator = ',') : expects_decimal_comma_(field_separator == ';') {}

  /// Returns the normalized text, which is valid until the next call. Text that is not a number does not
  /// become one. Throws an `InputError` if the number is ambiguous.
  std::string_view plain(std::string_view text, Wanted wanted);
  /// Takes note of what a cell further down shows of the marks.
  void survey(std::size_t column, std::string_view cell);

  /// A table with semicolons is taken to have decimal commas until it shows a decimal point.
  bool may_have_decimal_commas() const {
    return has_decimal_commas_ || (expects_decimal_comma_ && !has_decimal_points_);
  }

 private:
  bool is_decimal_mark(std::size_t at, Wanted wanted) const;

  bool expects_decimal_comma_;
  bool has_decimal_commas_ = false;
  bool has_decimal_points_ = false;
  /// Grafana's locale format never pads a fraction with zeros, and a format with three decimals writes no
  /// number such as "900". So "1,200" in a column with such a number is thousands.
  std::set<std::size_t> columns_with_round_thousands_;
  std::set<std::size_t> columns_with_plain_numbers_;
  bool has_thousands_ = false;
  std::string plain_;
};

}  // namespace stampede
