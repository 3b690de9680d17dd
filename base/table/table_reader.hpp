#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/table/header_search.hpp"
#include "base/table/line_reader.hpp"
#include "base/table/numbers.hpp"
#include "base/table/row_splitter.hpp"
#include "base/table/timeline.hpp"
#include "base/units.hpp"

namespace stampede {

struct TableColumn {
  std::size_t index = 0;
  /// These are the units of a bare number, read as a time or as a size. Each is unset if the title gives a
  /// unit of another kind.
  std::optional<Duration> time_unit = std::chrono::seconds{1};
  std::optional<Bytes> size_unit = 1;
};

/// Streams a table as people save it: separated by commas, tabs, semicolons or pipes, with or without a title
/// above the header and empty rows. Every fault is an `InputError` with the file and line.
class TableReader {
 public:
  /// Reads up to the header, which is a row that holds one of `required_titles` and
  /// perhaps some `other_titles`.
  TableReader(const std::filesystem::path& file, std::vector<std::string_view> required_titles,
              std::vector<std::string_view> other_titles = {})
      : TableReader(LineReader(file), std::move(required_titles), std::move(other_titles)) {}
  TableReader(LineReader lines, std::vector<std::string_view> required_titles,
              std::vector<std::string_view> other_titles = {});

  /// Returns the columns' names as the file spells them.
  const std::vector<std::string>& header() const { return header_; }
  /// Finds a column, ignoring letter case and the marks between words: "Time (s)" matches `time_s`.
  std::optional<TableColumn> find_column(std::string_view name) const;
  /// Returns the column at this place in the header.
  TableColumn column_at(std::size_t index) const;
  /// Finds a column as `find_column` does, and refuses the file if there is none.
  TableColumn column(std::string_view name) const;

  /// Moves to the next row that holds anything, or returns false at the end.
  bool next_row();

  /// Returns a cell of the current row, which is valid until the next row.
  std::string_view text(TableColumn column) const { return row_.fields()[column.index]; }
  /// This function and the ones below refuse an empty cell.
  std::string_view filled_text(TableColumn column) const {
    if (text(column).empty()) refuse(column, "wanted a value");
    return text(column);
  }
  /// Reads a finite number.
  double number(TableColumn column) { return number_in(column, text(column)); }
  /// Reads a part of the cell as a number, such as the part before a unit.
  double number_in(TableColumn column, std::string_view part,
                   NumberStyle::Wanted wanted = NumberStyle::Wanted::any);
  std::uint32_t whole_number(TableColumn column);
  /// Reads a number of the column's units, or a quantity such as "1KB", as bytes.
  std::uint32_t size(TableColumn column);
  /// Reads a number of the column's units, or a quantity such as "5m". It is never negative.
  Duration duration(TableColumn column);
  /// Reads a number of the column's units, or a date, which counts from 1970.
  Duration timestamp(TableColumn column);

  /// Returns the line on which the current row begins.
  std::size_t line() const { return line_; }
  char separator() const { return row_.separator(); }
  double progress() const { return lines_.progress(); }
  /// Throws an `InputError` about the header.
  [[noreturn]] void fail_at_header(std::string_view message) const;
  /// Throws an `InputError` about the current row.
  [[noreturn]] void fail(std::string_view message) const;
  /// Throws an `InputError` that quotes the cell, and goes on with `why`.
  [[noreturn]] void refuse(TableColumn column, std::string_view why) const;

 private:
  /// "1,024 B" has a thousands mark, but among decimal commas "1.500 s" could mean either.
  NumberStyle::Wanted wanted_of_quantity() const {
    return numbers_.may_have_decimal_commas() ? NumberStyle::Wanted::any : NumberStyle::Wanted::whole;
  }
  void find_header(HeaderSearch search);
  void survey_numbers();
  void split_row(std::string_view line);
  bool repeats_header() const;
  void check_width() const;
  void check_for_serial_dates() const;
  std::optional<Duration> numeric_timestamp(TableColumn column);
  std::string_view plain_number(TableColumn column, std::string_view part, NumberStyle::Wanted wanted);
  std::optional<Duration> counted_time(TableColumn column, NumberStyle::Wanted wanted);
  [[noreturn]] void refuse_unit(TableColumn column, std::string_view wanted) const;
  std::optional<Duration> date(TableColumn column);

  LineReader lines_;
  RowSplitter row_;
  std::vector<std::string> header_;
  std::size_t header_line_ = 0;
  /// The number of columns up to the last one that has a name.
  std::size_t named_columns_ = 0;
  std::size_t line_ = 0;
  NumberStyle numbers_;
  Timeline timeline_;
  /// The times were read from this column.
  std::size_t time_index_ = 0;
  /// This is the column that is titled "date", or the number of columns if there is none.
  std::size_t date_index_ = 0;
};

}  // namespace stampede
