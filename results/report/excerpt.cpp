#include "results/report/excerpt.hpp"

#include <algorithm>

namespace stampede {
namespace {

/// Finds those of the columns that the table has, and adds their names to `found`.
std::vector<std::size_t> columns_present(const ResultTable& table, const std::vector<std::string_view>& names,
                                         std::vector<Json>& found) {
  std::vector<std::size_t> columns;
  for (const std::string_view name : names) {
    const auto column = table.find_column(name);
    if (!column) continue;
    columns.push_back(*column);
    found.push_back(json_text(name));
  }
  return columns;
}

/// A metric's value is a number or a verdict.
Json value_of(const TableCell& cell) {
  const std::string text = text_of(cell);
  return std::ranges::count(kVerdictNames, text) > 0 ? json_text(text) : Json(number_of(cell));
}

Json headers_of(const ResultTable& table, const std::vector<std::size_t>& columns) {
  std::vector<Json> names;
  names.reserve(columns.size());
  for (const std::size_t column : columns) names.push_back(json_text(table.columns[column]));
  return names;
}

}  // namespace

Json texts_in(TableRow row, const std::vector<std::size_t>& columns) {
  std::vector<Json> texts;
  texts.reserve(columns.size());
  for (const std::size_t column : columns) texts.push_back(json_text(text_of(row[column])));
  return texts;
}

std::vector<std::size_t> option_columns(const ResultTable& table, std::string_view next) {
  std::vector<std::size_t> columns{table.column("scenario")};
  const std::size_t end = table.column(next);
  for (std::size_t index = columns.front() + 1; index < end; ++index) columns.push_back(index);
  return columns;
}

Json excerpt_of(const ResultTable& table, const Excerpt& excerpt) {
  table.column(excerpt.texts.front());
  const auto option =
      excerpt.after_option.empty() ? std::vector<std::size_t>() : option_columns(table, excerpt.after_option);
  std::vector<Json> names;
  if (!option.empty()) names.emplace_back("option");
  const auto texts = columns_present(table, excerpt.texts, names);
  const auto numbers = columns_present(table, excerpt.numbers, names);

  std::vector<Json> rows;
  std::size_t count = 0;
  table.for_each_row([&](TableRow row) {
    if (++count > excerpt.most_rows) return;
    std::vector<Json> cells;
    if (!option.empty()) cells.push_back(texts_in(row, option));
    for (const std::size_t column : texts) cells.push_back(json_text(text_of(row[column])));
    for (const std::size_t column : numbers) cells.push_back(value_of(row[column]));
    rows.emplace_back(cells);
  });
  return Json::object({{"option_names", headers_of(table, option)},
                       {"columns", names},
                       {"rows", rows},
                       {"left_out", count - rows.size()}});
}

}  // namespace stampede
