#pragma once

#include <optional>
#include <string_view>

#include "base/table/table_reader.hpp"
#include "experiments/fit/series.hpp"

namespace stampede {

/// A cell of a dashboard's export, such as `95%`, `1.2 K`, `3.4K req/s` or `850 µs`.
struct Cell {
  /// A share from 0 to 1 or a number of milliseconds, if the cell has a unit.
  double value = 0;
  bool has_unit = false;
  /// Its unit makes it a rate, and `value` is a second.
  bool is_rate = false;
};

/// Empty for a gap, such as an empty cell or `null`. A unit that does not suit the measure is refused.
std::optional<Cell> read_cell(TableReader& table, TableColumn column, Measure measure);

/// What a column's title says of its bare numbers, as in "p99 (s)" or "Hit ratio, %": the cell for a 1.
Cell unit_in_title(std::string_view title, Measure measure);

}  // namespace stampede
