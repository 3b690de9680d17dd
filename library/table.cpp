#include <fmt/core.h>
#include <stampede/stampede.hpp>

#include "base/table/numbers.hpp"
#include "base/table/row_splitter.hpp"
#include "library/errors.hpp"

namespace stampede::v1 {

Table::Table(std::string_view csv) {
  const auto next_line = [&] {
    const std::string_view line = csv.substr(0, csv.find('\n'));
    csv.remove_prefix(line.size() + 1);
    return line;
  };
  RowSplitter row;
  row.split(next_line());
  columns_.assign(row.fields().begin(), row.fields().end());
  cells_.resize(columns_.size());
  while (!csv.empty()) {
    RowSplitter::Outcome outcome = row.split(next_line());
    while (outcome == RowSplitter::Outcome::inside_quotes) outcome = row.resume(next_line());
    for (std::size_t i = 0; i < cells_.size(); ++i) cells_[i].emplace_back(row.fields()[i]);
  }
}

const std::vector<std::string>& Table::texts(std::string_view column) const {
  return cells_[position_among(columns_, "column", column)];
}

std::vector<std::optional<double>> Table::numbers(std::string_view column) const {
  std::vector<std::optional<double>> values;
  for (const std::string& text : texts(column)) {
    if (values.emplace_back(parse_exactly<double>(text)) || text.empty()) continue;
    throw InputError(fmt::format("the column {} holds {}; read it with texts()", column, in_quotes(text)));
  }
  return values;
}

}  // namespace stampede::v1
