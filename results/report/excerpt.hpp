#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "results/files/table.hpp"
#include "results/report/json.hpp"

// Columns are found by name, so that every release reads the files of the earlier ones.

namespace stampede {

/// Returns the texts of these cells of the row, as a list.
Json texts_in(TableRow row, const std::vector<std::size_t>& columns);

/// Returns the columns that tell a comparison's options apart: `scenario`, then the varied keys up to `next`.
std::vector<std::size_t> option_columns(const ResultTable& table, std::string_view next);

/// The part of a table that the page shows.
struct Excerpt {
  /// The table must have the first of these. Any other, here or in `numbers`, is left out if it is missing.
  std::vector<std::string_view> texts;
  std::vector<std::string_view> numbers;
  std::size_t most_rows = 1000;
  /// In a comparison's table, this is the column that follows the varied keys.
  std::string_view after_option;
};

/// Returns `{columns, rows, left_out}`. For a comparison's table the first column is `option`, a list of the
/// cells under `option_columns`, whose names are in `option_names`.
Json excerpt_of(const ResultTable& table, const Excerpt& excerpt);

}  // namespace stampede
