#include "results/files/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/error.hpp"
#include "base/printable.hpp"
#include "base/table/numbers.hpp"

namespace stampede {
namespace {

struct CellFormatter {
  std::string operator()(std::monostate /*nothing*/) const { return ""; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(double number) const { return format_number(number); }
  std::string operator()(float number) const { return fmt::format("{}", number); }
  std::string operator()(Duration time) const { return fmt::format("{}", to_seconds(time)); }
  std::string operator()(Verdict verdict) const { return std::string(name_of(verdict)); }
  std::string operator()(const Verbatim& verbatim) const { return verbatim.text; }
  /// CSV cannot hold a NUL.
  std::string operator()(const std::string& text) const {
    return text.find('\0') != std::string::npos ? printable(text) : valid_utf8(text);
  }
};

}  // namespace

std::string format_number(double number) {
  if (!std::isfinite(number)) return "";
  const bool is_whole = std::abs(number) < 1e18 && number == std::floor(number);
  return is_whole ? std::to_string(static_cast<std::int64_t>(number)) : fmt::format("{:.9g}", number);
}

std::string text_of(const TableCell& cell) { return std::visit(CellFormatter(), cell); }

double number_of(const TableCell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
  if (const auto* time = std::get_if<Duration>(&cell)) return to_seconds(*time);
  const std::string text = text_of(cell);
  if (text.empty()) return NAN;
  if (const auto number = parse_exactly<double>(text); number && std::isfinite(*number)) return *number;
  throw InputError(fmt::format("found {}, wanted a number", in_quotes(text)));
}

std::optional<std::size_t> ResultTable::find_column(std::string_view name) const {
  const auto found = std::ranges::find(columns, name);
  return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

std::size_t ResultTable::column(std::string_view name) const {
  if (const auto index = find_column(name)) return *index;
  throw InputError({file, 1}, fmt::format("there is no column {}", in_quotes(name)));
}

void ResultTable::for_each_row(const std::function<void(TableRow)>& visit) const {
  RowWriter writer([&](TableRow row) {
    assert(row.size() == columns.size());
    visit(row);
  });
  write_rows(writer);
}

std::vector<std::string> joined(std::vector<std::string> first, const std::vector<std::string>& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

}  // namespace stampede
