#pragma once

#include <optional>
#include <string_view>

#include "base/units.hpp"

namespace stampede {

/// Which comes first in a date such as 01/02/2026.
enum class DateOrder { unknown, day_first, month_first };

/// Whether the text begins with a time of day, and so has no date.
constexpr bool is_time_of_day(std::string_view text) { return text.find(':') <= 2; }

/// Reads a date, a time of day or both as the time since 1970; one with no zone is taken as UTC.
/// Empty if it is none of those. A date that shows its `order` sets it for the dates that follow;
/// one that stays ambiguous is an `InputError`.
std::optional<Duration> parse_date_time(std::string_view text, DateOrder& order);

}  // namespace stampede
