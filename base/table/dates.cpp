#include "base/table/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <string>

#include "base/error.hpp"
#include "base/table/ascii.hpp"
#include "base/table/numbers.hpp"

namespace stampede {
namespace {

constexpr auto kMonthNames =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto kWeekdayNames = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

/// The place, from 1, of the name that the word spells or abbreviates; 0 if there is none.
int place_among(std::span<const std::string_view> names, std::string_view word) {
  const auto name = std::ranges::find_if(names, [&](std::string_view full) {
    return word.size() >= 3 && equal_in_any_case(word, full.substr(0, word.size()));
  });
  return name == names.end() ? 0 : static_cast<int>(name - names.begin()) + 1;
}

/// The part of a date's text that is still to be read.
class DateText {
 public:
  explicit DateText(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  char peek() const { return rest_.empty() ? '\0' : rest_.front(); }
  /// Takes the word if it is next, in any case.
  bool take(std::string_view word) {
    const bool found = equal_in_any_case(rest_.substr(0, word.size()), word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }
  void skip(std::string_view marks) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(marks), rest_.size()));
  }
  /// Locale-aware formatters put a no-break space before AM and PM.
  void skip_spaces() {
    while (take(" ") || take("\u00a0") || take("\u202f")) {
    }
  }
  std::string_view digits(std::size_t most = std::string_view::npos) {
    return take_run(is_ascii_digit, most);
  }
  std::string_view letters() { return take_run(is_ascii_letter, std::string_view::npos); }

 private:
  std::string_view take_run(bool (*belongs)(char), std::size_t most) {
    const std::string_view start = rest_.substr(0, most);
    const std::string_view run = start.substr(0, std::ranges::find_if_not(start, belongs) - start.begin());
    rest_.remove_prefix(run.size());
    return run;
  }

  std::string_view rest_;
};

/// -1 if there are no digits, which no part of a date accepts.
int value_of_digits(std::string_view digits) { return parse_exactly<std::int16_t>(digits).value_or(-1); }

std::optional<Duration> start_of_day(int year, int month, int day) {
  if (year < 1900 || year > 2105 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year{year} / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days{date}.time_since_epoch();
}

/// A date whose day and month are both numbers, and come before the year.
std::optional<Duration> start_of_numeric_day(int first, int second, int year, DateOrder& order) {
  if (order == DateOrder::unknown && first != second) {
    if (std::max(first, second) <= 12) {
      throw InputError("it is ambiguous whether the day or the month comes first; write dates as YYYY-MM-DD");
    }
    order = first > 12 ? DateOrder::day_first : DateOrder::month_first;
  }
  return order == DateOrder::day_first ? start_of_day(year, second, first)
                                       : start_of_day(year, first, second);
}

/// A number, with any "st" or "th" after it dropped, or else a word.
std::string_view take_date_part(DateText& text) {
  text.skip(" ,-/.");
  const std::string_view digits = text.digits();
  if (digits.empty()) return text.letters();
  if (is_ascii_letter(text.peek())) {
    for (const std::string_view suffix : {"st", "nd", "rd", "th"}) text.take(suffix);
  }
  return digits;
}

std::optional<Duration> take_date(DateText& text, DateOrder& order) {
  std::string_view first = take_date_part(text);
  if (place_among(kWeekdayNames, first) > 0) first = take_date_part(text);
  if (first.size() == 8 && is_ascii_digit(first[0])) {
    return start_of_day(value_of_digits(first.substr(0, 4)), value_of_digits(first.substr(4, 2)),
                        value_of_digits(first.substr(6)));
  }
  const bool is_dotted = text.peek() == '.';
  const std::string_view second = take_date_part(text);
  const std::string_view third = take_date_part(text);
  const int a = value_of_digits(first);
  const int b = value_of_digits(second);
  const int c = value_of_digits(third);

  if (c < 0) return std::nullopt;
  if (a < 0) return start_of_day(c, place_among(kMonthNames, first), b);
  if (first.size() == 4) return start_of_day(a, b < 0 ? place_among(kMonthNames, second) : b, c);
  if (third.size() == 2) throw InputError("a year of two digits is ambiguous; write dates as YYYY-MM-DD");
  if (b < 0) return start_of_day(c, place_among(kMonthNames, second), a);
  return is_dotted ? start_of_day(c, b, a) : start_of_numeric_day(a, b, c, order);
}

std::optional<Duration> take_time_of_day(DateText& text) {
  int hour = value_of_digits(text.digits(2));
  text.take(":");
  const int minute = value_of_digits(text.digits(2));
  const int second = text.take(":") || is_ascii_digit(text.peek()) ? value_of_digits(text.digits(2)) : 0;
  std::optional<Duration> fraction = Duration{};
  if (text.take(".") || text.take(",")) fraction = parse_decimal_time("." + std::string(text.digits()));
  text.skip_spaces();
  if (const bool is_pm = text.take("pm"); is_pm || text.take("am")) {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (is_pm ? 12 : 0);
  }
  if (!fraction || std::min({hour, minute, second}) < 0 || hour > 23 || minute > 59 || second > 60) {
    return std::nullopt;
  }
  return std::chrono::seconds{(hour * 60 + minute) * 60 + second} + *fraction;
}

/// How far the zone is ahead of UTC.
std::optional<Duration> take_zone(DateText& text) {
  text.skip_spaces();
  for (const std::string_view name : {"z", "utc", "gmt"}) text.take(name);
  if (is_ascii_letter(text.peek())) {
    throw InputError("a zone's name is ambiguous; write Z, or an offset such as +01:00");
  }
  const bool is_behind = text.take("-");
  if (!is_behind && !text.take("+")) return Duration{};
  const int hours = value_of_digits(text.digits(2));
  const int minutes = text.take(":") || is_ascii_digit(text.peek()) ? value_of_digits(text.digits(2)) : 0;
  if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59) return std::nullopt;
  text.skip_spaces();
  text.letters();  // Go repeats the zone by name: "+0100 CET".
  return std::chrono::minutes{(hours * 60 + minutes) * (is_behind ? -1 : 1)};
}

}  // namespace

std::optional<Duration> parse_date_time(std::string_view text, DateOrder& order) {
  const bool has_date = !is_time_of_day(text);
  if (!has_date && std::ranges::count(text, ':') < 2) {
    throw InputError("it may be hours or minutes before the colon; write HH:MM:SS");
  }
  DateText rest(text);
  const auto day = has_date ? take_date(rest, order) : Duration{};
  if (!day || rest.at_end()) return day;
  rest.skip(" ,:_@Tt");
  const auto time = take_time_of_day(rest);
  const auto zone = time ? take_zone(rest) : std::nullopt;
  if (!zone || !rest.at_end()) return std::nullopt;
  return *day + *time - *zone;
}

}  // namespace stampede
