#include "base/table/timeline.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace stampede {
namespace {

constexpr Duration kOneDay = std::chrono::hours{24};
/// These are the years 2009 to 2050 as a spreadsheet's days since 1900, misread as seconds.
constexpr Duration kEarliestSerialDate = std::chrono::seconds{40'000};
constexpr Duration kLatestSerialDate = std::chrono::seconds{55'000};

std::string_view without_time_of_day(std::string_view date) {
  const std::size_t colon = date.find(':');
  return colon == std::string_view::npos ? date : date.substr(0, date.find_last_of(" T", colon));
}

}  // namespace

std::optional<Duration> Timeline::read_date(std::string_view text, std::string_view day) {
  const std::optional<Duration> time = dates_.read(text);
  if (!time || !is_time_of_day(text)) return time;
  const Duration step = *time - last_time_of_day_.value_or(*time);
  last_time_of_day_ = time;
  if (!day.empty()) turn_to(without_time_of_day(day));
  // Times mostly rise, so a long step forward is a gap, unless it is a short one back over midnight.
  if (day.empty() && step < -kOneDay / 2) midnight_ += kOneDay;
  if (day.empty() && step >= kOneDay - std::chrono::hours{1}) midnight_ -= kOneDay;
  if (std::chrono::abs(midnight_) > kLongestTime)
    throw InputError("the times of day add up to more than ten years");
  return midnight_ + *time;
}

/// A date is read only when it changes, so a file of one day may spell it in any way.
void Timeline::turn_to(std::string_view day) {
  if (day == last_day_) return;
  const auto start_of = [&](std::string_view date) {
    if (const auto start = dates_.read(date)) return *start;
    throw InputError("the date " + in_quotes(date) + " cannot be read; write it as YYYY-MM-DD");
  };
  if (!last_day_.empty()) midnight_ -= start_of(last_day_);
  if (!last_day_.empty()) midnight_ += start_of(day);
  last_day_ = day;
}

void Timeline::add_seconds(Duration time) {
  least_ = std::min(least_, time);
  most_ = std::max(most_, time);
}

bool Timeline::may_be_serial_dates(Duration span) const {
  return least_ < most_ && least_ >= kEarliestSerialDate && most_ < kLatestSerialDate &&
         most_ - least_ < span;
}

bool is_rounded_timestamp(std::string_view text) {
  if (text.size() < 5 || text.size() > std::string_view("1.710420E+12").size()) return false;
  const std::string_view exponent = text.substr(text.size() - 4);
  return exponent.starts_with("E+") && exponent >= "E+09";
}

}  // namespace stampede
