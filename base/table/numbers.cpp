#include "base/table/numbers.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/error.hpp"

namespace stampede {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<__uint128_t, 39> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// The last four are the no-break space, its narrow form, the thin space and the typographer's apostrophe.
constexpr auto kThousandsMarks =
    std::to_array<std::string_view>({",", ".", " ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"});

/// A number whose value is `digits` times ten to the power of `exponent`.
struct Decimal {
  std::uint64_t digits = 0;
  int exponent = 0;
};

/// Moves the digits at the front of the text into `number`, and returns how many there were.
/// Those past the nineteenth only raise the exponent.
int take_digits(std::string_view& text, Decimal& number) {
  std::uint64_t digits = number.digits;
  std::size_t count = 0;
  for (; count < text.size() && is_ascii_digit(text[count]) && digits < kPowersOfTen[18]; ++count) {
    digits = digits * 10 + static_cast<unsigned char>(text[count] - '0');
  }
  for (; count < text.size() && is_ascii_digit(text[count]); ++count) ++number.exponent;
  number.digits = digits;
  text.remove_prefix(count);
  return static_cast<int>(count);
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  Decimal number;
  const int before_point = take_digits(text, number);
  if (text.starts_with('.')) text.remove_prefix(1);
  const int after_point = take_digits(text, number);
  number.exponent -= after_point;
  if (before_point + after_point == 0) return std::nullopt;
  if (text.empty()) return number;

  if (ascii_lower(text.front()) != 'e') return std::nullopt;
  const auto power = parse_exactly<std::int16_t>(text.substr(text.substr(1).starts_with('+') ? 2 : 1));
  if (!power) return std::nullopt;
  number.exponent += *power;
  return number;
}

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_ascii_digit) - text.begin();
}

/// Returns the length of the thousands mark at this place, or 0 if there is none.
std::size_t thousands_mark_at(std::string_view text, std::size_t at) {
  if (at == 0 || !is_ascii_digit(text[at - 1])) return 0;
  for (const std::string_view mark : kThousandsMarks) {
    if (text.substr(at).starts_with(mark) && leading_digits(text.substr(at + mark.size())) == 3) {
      return mark.size();
    }
  }
  return 0;
}

bool could_mark_thousands(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at).substr(text[0] == '-' && at > 0 ? 1 : 0);
  const bool has_exponent = at + 4 < text.size() && ascii_lower(text[at + 4]) == 'e';
  return !before.empty() && before.size() <= 3 && before[0] != '0' && thousands_mark_at(text, at) > 0 &&
         !has_exponent;
}

}  // namespace

std::optional<Duration> parse_decimal_time(std::string_view text, Duration unit) {
  const bool is_negative = text.starts_with('-');
  const auto number = parse_decimal(text.substr(is_negative ? 1 : 0));
  if (!number) return std::nullopt;

  auto factor = static_cast<std::uint64_t>(unit.count());
  int exponent = std::clamp(number->exponent, -38, 19);
  // Cancelling powers of ten avoids the slow division below for nearly every number.
  for (; exponent < 0 && factor % 10 == 0; ++exponent) factor /= 10;

  constexpr auto kLatest = static_cast<std::uint64_t>(kLatestTimestamp.count());
  const __uint128_t power = kPowersOfTen[std::abs(exponent)];
  const __uint128_t unscaled = static_cast<__uint128_t>(number->digits) * factor;
  if (exponent >= 0 && unscaled > kLatest) return std::nullopt;  // Checking here prevents an overflow.
  const __uint128_t nanos = exponent >= 0 ? unscaled * power : (unscaled + power / 2) / power;
  if (nanos > kLatest) return std::nullopt;
  const Duration time{static_cast<std::int64_t>(nanos)};
  return is_negative ? -time : time;
}

std::string_view NumberStyle::plain(std::string_view text, Wanted wanted) {
  plain_ = text.substr(text.starts_with('+') ? 1 : 0);
  std::size_t point = plain_.find_last_of(".,");
  if (point == std::string::npos || !is_decimal_mark(point, wanted)) {
    point = plain_.size();
  } else if (plain_[point] == ',') {
    plain_[point] = '.';
    has_decimal_commas_ = true;
  } else {
    has_decimal_points_ = true;
  }

  const std::size_t tail = plain_.size() - point;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < point; ++at) {
    if (!is_ascii_digit(plain_[at])) at += thousands_mark_at(plain_, at);
    plain_[kept++] = plain_[at];
  }
  return plain_.erase(kept, plain_.size() - tail - kept);
}

bool NumberStyle::is_decimal_mark(std::size_t at, Wanted wanted) const {
  const char mark = plain_[at];
  if (plain_.find(mark) < at) return false;
  if (!could_mark_thousands(plain_, at) || mark == (may_have_decimal_commas() ? ',' : '.')) return true;
  if (wanted == Wanted::fraction) return true;
  if (wanted == Wanted::likeliest) return mark == '.' ? !has_decimal_commas_ : expects_decimal_comma_;
  const bool has_thousands = has_decimal_points_ || has_thousands_;
  if (wanted == Wanted::whole || (mark == ',' && has_thousands && !expects_decimal_comma_)) return false;
  throw InputError(
      "it may be a fraction or thousands; write it with no thousands mark, and not with exactly three "
      "decimals");
}

void NumberStyle::survey(std::size_t column, std::string_view cell) {
  const std::string_view numeral = cell.substr(0, cell.find_first_not_of("0123456789.,"));
  const std::size_t mark = numeral.find_first_of(".,");
  if (leading_digits(numeral) == 0 || cell.find_first_of("0123456789", numeral.size()) < cell.size()) return;
  if (mark < numeral.size() && mark + 4 == numeral.size() && could_mark_thousands(numeral, mark)) {
    if (numeral[mark] == ',' && numeral.ends_with('0')) columns_with_round_thousands_.insert(column);
  } else {
    columns_with_plain_numbers_.insert(column);
    plain(numeral, Wanted::whole);
  }
  has_thousands_ = has_thousands_ || (columns_with_round_thousands_.contains(column) &&
                                      columns_with_plain_numbers_.contains(column));
}

}  // namespace stampede
