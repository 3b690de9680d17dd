#include "base/table/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/table/titles.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostLinesAboveHeader = 100;
constexpr std::size_t kLongestDeclaration = std::string_view(R"("sep=;")").size();

/// Returns the separator that Excel's `sep=;` line names.
std::optional<char> declared_separator(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || !equal_in_any_case(line.substr(0, 4), "sep=")) return std::nullopt;
  return line[4];
}

bool are_all_empty(std::span<const std::string_view> fields) {
  return std::ranges::all_of(fields, [](std::string_view field) { return field.empty(); });
}

}  // namespace

TableReader::TableReader(LineReader lines, std::vector<std::string_view> required_titles,
                         std::vector<std::string_view> other_titles)
    : lines_(std::move(lines)) {
  find_header({std::move(required_titles), std::move(other_titles)});
  header_line_ = line_;
  header_.assign(row_.fields().begin(), row_.fields().end());
  named_columns_ = header_.size();
  while (named_columns_ > 1 && header_[named_columns_ - 1].empty()) --named_columns_;
  numbers_ = NumberStyle(row_.separator());
  survey_numbers();
  date_index_ = std::ranges::find(header_, "date", canonical_title) - header_.begin();
}

/// The rows that have been read ahead often show what the first row's marks mean.
void TableReader::survey_numbers() {
  RowSplitter row(row_.separator());
  LineReader ahead(
      lines_.file(),
      lines_.ahead().substr(0, std::min(lines_.ahead().find('\0'), lines_.ahead().find_last_of("\r\n") + 1)));
  while (const auto line = ahead.next()) {
    if (row.split(*line) != RowSplitter::Outcome::complete) return;
    for (std::size_t column = 0; column < row.fields().size(); ++column)
      numbers_.survey(column, row.fields()[column]);
  }
}

void TableReader::find_header(HeaderSearch search) {
  std::string found = "the file is empty";
  for (std::size_t tried = 0; tried <= kMostLinesAboveHeader; ++tried) {
    const auto line = lines_.next_filled();
    if (!line) break;
    if (const auto declared = declared_separator(*line)) {
      search.separators = std::string(1, *declared);
    } else if (const auto separator = search.separator_if_header(*line, lines_.ahead())) {
      row_ = RowSplitter(*separator);
      split_row(*line);
      return;
    } else if (line_ == 0) {
      line_ = lines_.line();
      found = "the file begins with " + in_quotes(*line);
    }
  }
  line_ = std::max<std::size_t>(line_, 1);
  fail(fmt::format("{}; wanted a header with a column \"{}\"", found,
                   fmt::join(search.required_titles, "\" or \"")));
}

std::optional<TableColumn> TableReader::find_column(std::string_view name) const {
  const std::string canonical = canonical_title(name);
  const bool is_spelt_exactly = std::ranges::count(header_, name) > 0;
  std::optional<TableColumn> found;
  for (std::size_t index = 0; index < header_.size(); ++index) {
    if (is_spelt_exactly ? header_[index] != name : canonical_title(header_[index]) != canonical) continue;
    if (found) fail_at_header(fmt::format("two columns are named {}; rename one", in_quotes(name)));
    found = column_at(index);
  }
  return found;
}

TableColumn TableReader::column_at(std::size_t index) const {
  const std::string_view unit = Title(header_[index]).unit;
  return unit.empty() ? TableColumn{index} : TableColumn{index, time_unit_named(unit), size_unit_named(unit)};
}

TableColumn TableReader::column(std::string_view name) const {
  if (const auto found = find_column(name)) return *found;
  const std::vector<std::string_view> names(header_.begin(), header_.end());
  fail_at_header(unknown_name("column", name, names));
}

bool TableReader::next_row() {
  while (const auto line = lines_.next()) {
    if (line->size() <= kLongestDeclaration && named_columns_ > 1 && declared_separator(*line)) continue;
    split_row(*line);
    if (are_all_empty(row_.fields()) || repeats_header()) continue;
    if (row_.fields().size() != header_.size()) check_width();
    return true;
  }
  check_for_serial_dates();
  return false;
}

/// Files joined with `cat` repeat their header. In a single column the same text could be a value.
bool TableReader::repeats_header() const {
  const auto fields = row_.fields();
  return named_columns_ > 1 && fields.size() >= named_columns_ &&
         std::equal(fields.begin(), fields.first(named_columns_).end(), header_.begin(), equal_in_any_case);
}

/// Refuses a column that seems to hold spreadsheet dates, which count days. Only the whole column can show
/// that. A title that says seconds is trusted unless all the values lie within one second.
void TableReader::check_for_serial_dates() const {
  const std::string& title = header_[time_index_];
  const bool says_seconds = !Title(title).unit.empty();
  if (!timeline_.may_be_serial_dates(std::chrono::seconds{says_seconds ? 1 : 31})) return;
  fail_at_header(
      fmt::format("the column {} seems to hold a spreadsheet's dates, which count days; if so, title it "
                  "time_days, or format it as dates. If they are seconds, {}",
                  in_quotes(title), says_seconds ? "count them from 0" : "title it time_s"));
}

void TableReader::split_row(std::string_view line) {
  line_ = lines_.line();
  RowSplitter::Outcome outcome = row_.split(line);
  for (std::size_t length = line.size(); outcome == RowSplitter::Outcome::inside_quotes;) {
    const auto more = lines_.next();
    if (!more || length > kLongestLine) fail("a quote that opens in this row is never closed");
    length += more->size() + 1;
    outcome = row_.resume(*more);
  }
  if (outcome == RowSplitter::Outcome::text_after_quotes) {
    fail("text follows a field's closing quote; write a quote inside a field as two");
  }
}

/// Separators at the end of the header or of a row, with nothing between them, do no harm.
void TableReader::check_width() const {
  const auto fields = row_.fields();
  const bool is_short = fields.size() < named_columns_;
  if (!is_short && are_all_empty(fields.subspan(std::min(fields.size(), header_.size())))) return;
  fail(fmt::format("the row {} has {} field{} where the header has {}{}",
                   in_quotes(fmt::to_string(fmt::join(fields, std::string(1, row_.separator())))),
                   fields.size(), fields.size() == 1 ? "" : "s", named_columns_,
                   is_short ? "" : "; put a field that holds the separator in quotes"));
}

double TableReader::number_in(TableColumn column, std::string_view part, NumberStyle::Wanted wanted) {
  const auto value = parse_exactly<double>(plain_number(column, part, wanted));
  if (!value || !std::isfinite(*value)) refuse(column, "wanted a number");
  return *value;
}

std::uint32_t TableReader::whole_number(TableColumn column) {
  if (const auto digits_only = parse_exactly<std::uint32_t>(text(column))) return *digits_only;
  constexpr std::uint32_t kMost = std::numeric_limits<std::uint32_t>::max();
  const double value =
      parse_exactly<double>(plain_number(column, text(column), NumberStyle::Wanted::whole)).value_or(-1);
  if (value < 0 || value > kMost || value != std::floor(value)) {
    refuse(column, fmt::format("wanted a whole number from 0 to {}", kMost));
  }
  return static_cast<std::uint32_t>(value);
}

std::uint32_t TableReader::size(TableColumn column) {
  const bool has_own_unit = !text(column).empty() && is_ascii_letter(text(column).back());
  if (!has_own_unit && column.size_unit == Bytes{1}) return whole_number(column);
  std::string quantity(plain_number(column, text(column), wanted_of_quantity()));
  if (!has_own_unit) {
    if (!column.size_unit) refuse_unit(column, "size, such as bytes, kB or KiB");
    quantity += Title(header_[column.index]).unit;
  }
  const Bytes bytes = parse_bytes(quantity).value_or(std::numeric_limits<Bytes>::max());
  if (bytes > std::numeric_limits<std::uint32_t>::max())
    refuse(column, "wanted a size in bytes, below 4GiB, such as 512 or 1.5KB");
  return static_cast<std::uint32_t>(bytes);
}

Duration TableReader::duration(TableColumn column) {
  // A duration is far more often a round number than exact to a thousandth, so "3,600" is an hour.
  const bool has_own_unit = !text(column).empty() && is_ascii_letter(text(column).back());
  const auto value = counted_time(column, has_own_unit ? wanted_of_quantity() : NumberStyle::Wanted::whole);
  if (!value || *value < Duration{}) refuse(column, "wanted a length of time, such as 300 or 5m");
  return *value;
}

Duration TableReader::timestamp(TableColumn column) {
  if (is_rounded_timestamp(text(column))) {
    refuse(column,
           "a spreadsheet has rounded it; export the file again, or format the column as a number before "
           "saving");
  }
  if (const auto time = numeric_timestamp(column)) {
    time_index_ = column.index;
    if (column.time_unit == std::chrono::seconds{1}) timeline_.add_seconds(*time);
    return *time;
  }
  if (const auto time = date(column)) return *time;
  refuse(column, "wanted a time: seconds, or a date such as 2026-03-01T10:00:00Z");
}

std::optional<Duration> TableReader::numeric_timestamp(TableColumn column) {
  if (!numbers_.may_have_decimal_commas() && column.time_unit) {
    if (const auto time = parse_decimal_time(text(column), *column.time_unit)) return time;
  }
  if (text(column).find(':') != std::string_view::npos) return std::nullopt;
  if (const auto time = counted_time(column, NumberStyle::Wanted::any)) return time;
  if (!is_finite_number(plain_number(column, text(column), NumberStyle::Wanted::any))) return std::nullopt;
  refuse(column,
         "that is after the year 2106, so it may count milliseconds, microseconds or nanoseconds; "
         "if it does, end the column's name in _ms, _us or _ns");
}

/// Reads a number of the column's units, or a quantity with a unit of its own.
std::optional<Duration> TableReader::counted_time(TableColumn column, NumberStyle::Wanted wanted) {
  const std::string_view plain = plain_number(column, text(column), wanted);
  if (column.time_unit) {
    if (const auto time = parse_decimal_time(plain, *column.time_unit)) return time;
  } else if (is_finite_number(plain)) {
    refuse_unit(column, "time, such as s, ms or min");
  }
  return parse_duration(plain);
}

std::string_view TableReader::plain_number(TableColumn column, std::string_view part,
                                           NumberStyle::Wanted wanted) {
  try {
    return numbers_.plain(unpadded(part), wanted);
  } catch (const InputError& doubt) {
    refuse(column, doubt.what());
  }
}

/// A column of dates that is not beside the times is probably about something else.
std::optional<Duration> TableReader::date(TableColumn column) {
  const bool has_day =
      date_index_ < named_columns_ && (date_index_ + 1 == column.index || date_index_ == column.index + 1);
  try {
    return timeline_.read_date(unpadded(text(column)), has_day ? unpadded(text({date_index_})) : "");
  } catch (const InputError& doubt) {
    refuse(column, doubt.what());
  }
}

void TableReader::fail_at_header(std::string_view message) const {
  throw InputError({lines_.file(), header_line_}, message);
}

void TableReader::refuse_unit(TableColumn column, std::string_view wanted) const {
  refuse(column, fmt::format("its title has the unit {}; wanted a unit of {}",
                             in_quotes(Title(header_[column.index]).unit), wanted));
}

void TableReader::fail(std::string_view message) const { throw InputError({lines_.file(), line_}, message); }

void TableReader::refuse(TableColumn column, std::string_view why) const {
  const std::string found = text(column).empty() ? "is empty" : "holds " + in_quotes(text(column));
  fail(fmt::format("the column {} {}; {}", in_quotes(header_[column.index]), found, why));
}

}  // namespace stampede
