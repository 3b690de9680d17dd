#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/table/table_reader.hpp"

namespace stampede {

/// The kind of quantity in a series, which decides how its cells are read and how its noise grows.
enum class Measure : std::uint8_t { count, rate, share, milliseconds, level };

constexpr bool adds_up(Measure measure) { return measure == Measure::count || measure == Measure::rate; }

/// A cell of a dashboard's export, such as `95%`, `1.2 K`, `3.4K req/s` or `850 µs`.
struct Cell {
  /// If the cell has a unit, a share is from 0 to 1 and a time is in milliseconds.
  double value = 0;
  bool has_unit = false;
  /// This is true if the unit makes the cell a rate. `value` is then per second.
  bool is_rate = false;
};

/// Returns none for a gap, such as an empty cell or `null`. A unit that does not suit the measure is refused.
std::optional<Cell> read_cell(TableReader& table, TableColumn column, Measure measure,
                              NumberStyle::Wanted wanted);

/// Returns what a bare 1 means under this title, which may give a unit as "p99 (s)" and "Hit ratio, %" do.
Cell unit_in_title(std::string_view title, Measure measure);
/// Returns whether the title says that each number is a count for its row's period, as CloudWatch's are.
bool counts_for_each_row(std::string_view title);

/// Returns a note for the user if the title of a count or a rate changes the size of its numbers.
std::optional<std::string> note_on_rate_unit(std::string_view title);

}  // namespace stampede
