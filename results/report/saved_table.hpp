#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "base/table/table_reader.hpp"
#include "results/report/json.hpp"

// Reads result files back. Columns are found by name, so that every release reads those of the earlier ones.

namespace stampede {

/// A cell as it was before `CsvWriter` kept it from being taken for a formula.
std::string_view saved_text(const TableReader& table, TableColumn column);
/// NaN for a value that does not exist.
double saved_number(TableReader& table, TableColumn column);
/// The texts of these cells, as a list.
Json saved_texts(const TableReader& table, const std::vector<TableColumn>& columns);

/// The columns that tell a comparison's options apart: `scenario`, then the varied keys up to `next`.
std::vector<TableColumn> option_columns(const TableReader& table, std::string_view next);

/// The part of a result file that the page shows.
struct Excerpt {
  /// The first must be in the file. Any other, here or below, is left out if it is not.
  std::vector<std::string_view> texts;
  std::vector<std::string_view> numbers;
  std::size_t most_rows = 1000;
  /// In a comparison's file, the column that follows the varied keys.
  std::string_view after_option;
};

/// `{columns, rows, left_out}`. In a comparison's file the first column is
/// `option`, a list of the cells under `option_columns`, whose names are in `option_names`.
Json excerpt_of(const std::filesystem::path& file, const Excerpt& excerpt);

}  // namespace stampede
