#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/units.hpp"
#include "results/judgement/verdict.hpp"

// Results are tables of typed cells. The CSV files, the report and the library all read these tables.

namespace stampede {

/// Text that must be written exactly as it is, even if a spreadsheet would take it for a formula.
struct Verbatim {
  std::string text;
};

/// `std::monostate` stands for a missing value.
using TableCell =
    std::variant<std::monostate, std::int64_t, double, float, Duration, Verdict, std::string, Verbatim>;
using TableRow = std::span<const TableCell>;

/// Formats a number as result files do: exactly if it is whole, and otherwise to nine significant digits.
std::string format_number(double number);
/// Formats a cell as result files do, but with no quoting. A time is in seconds.
std::string text_of(const TableCell& cell);
/// Returns the number that the cell's text stands for, so that a table gives the same figures before and
/// after it is saved. It is NaN for a missing value. Any other text is an `InputError` with no origin.
double number_of(const TableCell& cell);

/// Collects values into rows, and hands each row over as it ends.
class RowWriter {
 public:
  explicit RowWriter(std::function<void(TableRow)> take) : take_(std::move(take)) {}

  template <class... Values>
  RowWriter& cells(const Values&... values) {
    (put(values), ...);
    return *this;
  }
  template <class... Values>
  void row(const Values&... values) {
    cells(values...).end_row();
  }
  void end_row() {
    take_(row_);
    row_.clear();
  }

 private:
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::integral<Value>) {
      row_.emplace_back(static_cast<std::int64_t>(value));
    } else if constexpr (std::convertible_to<const Value&, std::string_view>) {
      row_.emplace_back(std::string(value));
    } else {
      row_.emplace_back(value);
    }
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    value ? put(*value) : put(std::monostate());
  }
  template <class... Kinds>
  void put(const std::variant<Kinds...>& value) {
    std::visit([this](const auto& held) { this->put(held); }, value);
  }

  std::function<void(TableRow)> take_;
  std::vector<TableCell> row_;
};

/// One result file. Its rows are generated again for each reader, because a table may be too large to hold.
/// Their source must therefore outlive the table.
struct ResultTable {
  std::string file;
  std::vector<std::string> columns;
  std::function<void(RowWriter&)> write_rows;

  std::optional<std::size_t> find_column(std::string_view name) const;
  /// Throws an `InputError` if there is no such column.
  std::size_t column(std::string_view name) const;
  void for_each_row(const std::function<void(TableRow)>& visit) const;
};

/// Returns `first` followed by `more`.
std::vector<std::string> joined(std::vector<std::string> first, const std::vector<std::string>& more);

}  // namespace stampede
