#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/table/dates.hpp"
#include "base/units.hpp"

namespace stampede {

/// Tracks a table's column of times, because earlier values help to interpret later ones.
class Timeline {
 public:
  /// Reads a date or a time of day. A time of day falls on `day`, which is the row's date. If that is empty,
  /// it falls on the same day as the previous one, unless it has crossed midnight.
  std::optional<Duration> read_date(std::string_view text, std::string_view day);

  /// Takes note of a bare number that was read as seconds.
  void add_seconds(Duration time);
  /// Returns whether all the bare numbers could be a spreadsheet's day counts for recent years, and lie
  /// within `span` of each other.
  bool may_be_serial_dates(Duration span) const;

 private:
  void turn_to(std::string_view day);

  DateReader dates_;
  std::string last_day_;
  std::optional<Duration> last_time_of_day_;
  Duration midnight_{};
  Duration least_ = Duration::max();
  Duration most_ = Duration::min();
};

/// Returns whether the text is a Unix time that a spreadsheet has rounded, such as "1.71042E+12".
bool is_rounded_timestamp(std::string_view text);

}  // namespace stampede
