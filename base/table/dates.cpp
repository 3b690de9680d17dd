#include "base/table/dates.hpp"

// GCC 12 wrongly takes the seconds that the library parses for uninitialized.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#define ONLY_C_LOCALE 1
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <sstream>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/table/numbers.hpp"

namespace stampede {
namespace {

struct DateFields {
  date::fields<std::chrono::seconds> parts;
  std::chrono::minutes zone{};
};

/// Takes the first of these formats that fits from the front of the text.
std::optional<DateFields> take_formatted(std::string& text, std::initializer_list<const char*> formats) {
  for (const char* format : formats) {
    std::istringstream stream(text + '\n');
    DateFields fields;
    std::string* const no_zone_name = nullptr;
    if (!date::from_stream(stream, format, fields.parts, no_zone_name, &fields.zone)) continue;
    text.erase(0, static_cast<std::size_t>(stream.tellg()));
    return fields;
  }
  return std::nullopt;
}

void skip_marks(std::string_view& text, std::string_view marks) {
  text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
}

/// Takes a number without any "st" or "th" after it, or else a name cut to its first three letters.
std::string take_date_word(std::string_view& text) {
  skip_marks(text, " ,-/.");
  const bool is_number = !text.empty() && is_ascii_digit(text.front());
  const std::string word(text.begin(),
                         std::ranges::find_if_not(text, is_number ? is_ascii_digit : is_ascii_letter));
  text.remove_prefix(word.size());
  for (const std::string_view suffix : {"st", "nd", "rd", "th"}) {
    if (is_number && equal_in_any_case(text.substr(0, 2), suffix)) text.remove_prefix(2);
  }
  return is_number ? word : word.substr(0, 3);
}

std::optional<Duration> start_of_day(std::string words, std::initializer_list<const char*> formats) {
  const auto fields = take_formatted(words, formats);
  if (!fields || !words.empty()) return std::nullopt;
  const date::year_month_day day = fields->parts.ymd;
  if (!day.ok() || day.year() < date::year{1900} || day.year() > date::year{2105}) return std::nullopt;
  return date::sys_days{day}.time_since_epoch();
}

/// Returns how far the zone is ahead of UTC.
std::optional<Duration> zone_offset(std::string text) {
  for (const std::string_view name : {"z", "utc", "gmt"}) {
    if (text.starts_with(name)) text.erase(0, name.size());
  }
  if (text.empty()) return Duration{};
  if (is_ascii_letter(text.front()))
    throw InputError("a zone's name is ambiguous; write Z, or an offset such as +01:00");
  if (is_ascii_digit(text.front())) return std::nullopt;
  while (!text.empty() && is_ascii_letter(text.back())) text.pop_back();  // Go writes "+0100 CET".
  const auto fields = take_formatted(text, {text.size() == 5 && text[2] != ':' ? "%z" : "%Ez"});
  if (!fields || !text.empty() || std::chrono::abs(fields->zone) >= date::days{1}) return std::nullopt;
  return fields->zone;
}

/// Reads a time of day in whole seconds with its zone, as the time since midnight in UTC.
std::optional<Duration> time_in_utc(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    // Bytes beyond ASCII are the no-break spaces that some formatters put before AM and PM.
    if (c != ' ' && static_cast<unsigned char>(c) < 0x80) plain += ascii_lower(c);
  }
  const auto fields = take_formatted(
      plain, {"%I:%M:%S%p", "%I:%M%p", "%I%M%S%p", "%I%M%p", "%H:%M:%S", "%H:%M", "%H%M%S", "%H%M"});
  if (!fields || plain == "am" || plain == "pm") return std::nullopt;
  const auto& time = fields->parts.tod;
  if (time.hours().count() > 23 || time.minutes().count() > 59 || time.seconds().count() > 60)
    return std::nullopt;
  const auto zone = zone_offset(plain);
  return zone ? std::optional(time.to_duration() - *zone) : std::nullopt;
}

/// Reads ".25", ",25" or the empty text as a part of a second.
std::optional<Duration> fraction_of_second(std::string_view text) {
  if (text.empty()) return Duration{};
  if ((text[0] != '.' && text[0] != ',') || !std::ranges::all_of(text.substr(1), is_ascii_digit))
    return std::nullopt;
  return parse_decimal_time(text[0] == '.' ? std::string(text) : "." + std::string(text.substr(1)));
}

}  // namespace

std::optional<Duration> DateReader::read(std::string_view text) {
  if (const auto time = recall(text)) return time;
  if (is_time_of_day(text) && std::ranges::count(text, ':') < 2)
    throw InputError("it may be hours or minutes before the colon; write HH:MM:SS");
  std::string_view rest = text;
  const auto day = is_time_of_day(text) ? Duration{} : take_date(rest);
  if (!day || rest.empty()) return day;
  skip_marks(rest, " ,:_@Tt");
  const std::string_view clock = rest.substr(0, rest.find_first_not_of("0123456789:"));
  rest.remove_prefix(clock.size());
  if (rest.starts_with('.') || rest.starts_with(',')) skip_marks(rest = rest.substr(1), "0123456789");
  const auto time = time_in_utc(std::string(clock).append(rest));
  if (!time) return std::nullopt;
  latest_second_ = *day + *time;
  before_fraction_.assign(text.begin(), clock.end());
  after_fraction_ = rest;
  return recall(text);
}

std::optional<Duration> DateReader::recall(std::string_view text) const {
  if (!latest_second_ || !text.starts_with(before_fraction_)) return std::nullopt;
  text.remove_prefix(before_fraction_.size());
  if (!text.ends_with(after_fraction_)) return std::nullopt;
  const auto fraction = fraction_of_second(text.substr(0, text.size() - after_fraction_.size()));
  return fraction ? std::optional(*latest_second_ + *fraction) : std::nullopt;
}

std::optional<Duration> DateReader::take_date(std::string_view& text) {
  std::string first = take_date_word(text);
  if (std::string weekday = first; take_formatted(weekday, {"%a"})) first = take_date_word(text);
  if (first.size() == 8) return start_of_day(first, {"%Y%m%d"});
  const bool is_dotted = text.starts_with('.');
  const std::string second = take_date_word(text);
  const std::string third = take_date_word(text);
  const std::string words = first + ' ' + second + ' ' + third;
  const auto first_number = parse_exactly<int>(first);
  const auto second_number = parse_exactly<int>(second);
  if (!parse_exactly<int>(third)) return std::nullopt;
  if (!first_number) return start_of_day(words, {"%b %d %Y"});
  if (first.size() == 4) return start_of_day(words, {"%Y %m %d", "%Y %b %d"});
  if (third.size() == 2) throw InputError("a year of two digits is ambiguous; write dates as YYYY-MM-DD");
  if (!second_number || is_dotted) return start_of_day(words, {"%d %m %Y", "%d %b %Y"});
  return start_of_day(words, {order_of_day_and_month(*first_number, *second_number)});
}

const char* DateReader::order_of_day_and_month(int first, int second) {
  if (numeric_format_ != nullptr) return numeric_format_;
  if (first == second) return "%d %m %Y";
  if (std::max(first, second) <= 12)
    throw InputError("it is ambiguous whether the day or the month comes first; write dates as YYYY-MM-DD");
  return numeric_format_ = first > 12 ? "%d %m %Y" : "%m %d %Y";
}

}  // namespace stampede
