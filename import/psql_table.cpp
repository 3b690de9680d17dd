#include "import/psql_table.hpp"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "base/ascii.hpp"

namespace stampede {
namespace {

bool is_psql_rule(std::string_view line) {
  return line.starts_with("--") && line.find("-+-") != std::string_view::npos &&
         line.find_first_not_of("-+ \t") == std::string_view::npos;
}

/// A query may have bars of its own, so a line is cut where the rule has a plus. psql aligns by the width of
/// characters, so after any that is not ASCII the cuts are at the last bars.
std::vector<std::string> cut_at_rule(std::string_view line, std::string_view rule) {
  const auto plain = static_cast<std::size_t>(
      std::ranges::find_if(line, [](char c) { return (c & 0x80) != 0; }) - line.begin());
  std::vector<std::size_t> cuts;
  std::size_t last_bar = line.size();
  for (std::size_t column = rule.size(); column-- > 0;) {
    if (rule[column] != '+') continue;
    const std::size_t cut = column < plain        ? column
                            : plain < line.size() ? line.rfind('|', last_bar - 1)
                                                  : line.size();
    if (cut < last_bar && cut > 0) cuts.push_back(last_bar = cut);
  }
  std::vector<std::string> cells;
  std::size_t from = 0;
  for (auto cut = cuts.rbegin(); cut != cuts.rend(); from = *cut++ + 1)
    cells.emplace_back(line.substr(from, *cut - from));
  cells.emplace_back(line.substr(from));
  return cells;
}

/// Adds a line's cells to the row. Returns whether the row goes on, which a plus at a cell's end says.
bool add_to_row(const std::vector<std::string>& cells, std::vector<std::string>& row) {
  row.resize(std::max(row.size(), cells.size()));
  bool goes_on = false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const bool has_more = cells[i].ends_with('+');
    row[i] +=
        boost::replace_all_copy(
            std::string(unpadded(std::string_view(cells[i]).substr(0, cells[i].size() - (has_more ? 1 : 0)))),
            "\"", "\"\"") +
        (has_more ? "\n" : "");
    goes_on = goes_on || has_more;
  }
  return goes_on;
}

}  // namespace

std::string without_psql_alignment(const std::string& text) {
  std::vector<std::string> lines;
  boost::split(lines, boost::erase_all_copy(text, "\r"), [](char c) { return c == '\n'; });
  const auto rule = std::ranges::find_if(lines, is_psql_rule);
  if (rule == lines.begin() || rule == lines.end()) return text;
  std::string csv(rule - lines.begin() - 1, '\n');
  std::vector<std::string> row;
  for (auto line = rule - 1; line != lines.end(); ++line) {
    if (line->find('|') == std::string::npos) {
      csv += '\n';
    } else if (!add_to_row(cut_at_rule(*line, *rule), row)) {
      csv += fmt::format("\"{}\"\n", fmt::join(std::exchange(row, {}), "\",\""));
    }
  }
  return csv;
}

}  // namespace stampede
