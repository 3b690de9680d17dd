#include "workloads/dashboard/dashboard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/table/titles.hpp"
#include "base/text_file.hpp"
#include "workloads/dashboard/layouts.hpp"

namespace stampede {
namespace {

constexpr Bytes kLargestExport = Bytes{1} << 30;

/// A caption above a table may also begin with a bracket, but is not followed by a quoted name.
bool is_json(std::string_view text) {
  const std::size_t name = text.find_first_not_of("[{ \t\r\n");
  return name != std::string_view::npos && text[name] == '"' && text.find('{') < name;
}

bool overlap(const DashboardRow& a, const DashboardRow& b) {
  return !std::ranges::equal(a.cells, b.cells, [](const auto& x, const auto& y) { return !x || !y; });
}

/// Prometheus ends a counter's name in `_total`, and that of a histogram's in `_count`. Elsewhere the latter
/// is as often a count for each row, unless the histogram's unit comes before it.
bool names_a_counter(std::string_view title, bool is_from_prometheus) {
  std::string names = std::string(title) + ' ';
  if (std::ranges::any_of(std::array{"rate(", "increase(", "delta("},
                          [&](const char* function) { return names.find(function) != std::string::npos; }))
    return false;
  std::ranges::replace_if(
      names, [](char c) { return c == '{' || c == ')'; }, ' ');
  return names.find("_total ") != std::string::npos ||
         names.find(is_from_prometheus ? "_count " : "_seconds_count ") != std::string::npos;
}

/// A legend may keep a counter's name for its rate, which often falls.
bool is_counter(std::string_view title, const DashboardRows& read, std::size_t index) {
  if (!names_a_counter(title, read.stamps_ends)) return false;
  std::optional<double> last;
  int rises = 0;
  int falls = 0;
  for (const DashboardRow& row : read.rows) {
    const std::optional<Cell>& cell = row.cells[index];
    if (!cell) continue;
    if (cell->is_rate) return false;
    if (last && cell->value != *last) ++(cell->value > *last ? rises : falls);
    last = cell->value;
  }
  return rises > 2 * falls || (falls == 0 && read.stamps_ends);
}

/// Each rate goes to the row that begins or ends its period. A counter that falls has restarted from 0.
void take_differences(std::size_t index, DashboardRows& read) {
  DashboardRow* earlier = nullptr;
  double total = 0;
  for (DashboardRow& row : read.rows) {
    const std::optional<Cell> cell = std::exchange(row.cells[index], std::nullopt);
    if (!cell) continue;
    const double rise = cell->value >= total ? cell->value - total : cell->value;
    if (earlier != nullptr)
      (read.stamps_ends ? row : *earlier).cells[index] =
          Cell{rise / to_seconds(row.time - earlier->time), true, true};
    earlier = &row;
    total = cell->value;
  }
}

}  // namespace

std::optional<std::size_t> Dashboard::find(std::string_view title) const {
  const bool is_spelled_exactly = std::ranges::count(titles_, title) > 0;
  const std::string canonical = canonical_title(title);
  std::optional<std::size_t> found;
  for (std::size_t index = 0; index < titles_.size(); ++index) {
    const std::string& own = titles_[index];
    // A Prometheus series may be named without its labels.
    const bool is_alike =
        canonical_title(own) == canonical || canonical_title(own.substr(0, own.find('{'))) == canonical;
    if (is_spelled_exactly ? own != title : !is_alike) continue;
    if (found)
      fail(fmt::format("both {} and {} match the name {}; give a whole title, or export their sum",
                       in_quotes(titles_[*found]), in_quotes(own), in_quotes(title)));
    found = index;
  }
  if (!found && titles_.size() == 1 && canonical == "value") return 0;
  return found;
}

std::size_t Dashboard::require(std::string_view title) const {
  if (const auto found = find(title)) return *found;
  fail(unknown_name("column", title, std::vector<std::string_view>(titles_.begin(), titles_.end())));
}

DashboardRows Dashboard::read(const std::vector<WantedSeries>& wanted) {
  DashboardRows read = read_rows(wanted);
  std::vector<DashboardRow>& rows = read.rows;
  if (rows.size() < 2) fail("wanted at least two rows of values");
  std::ranges::stable_sort(rows, {}, &DashboardRow::time);
  if (const auto first = std::ranges::adjacent_find(rows, {}, &DashboardRow::time); first != rows.end()) {
    throw InputError(
        {origin_.file, (first + 1)->line},
        fmt::format("this row has the same time as line {}; wanted one value of a series for each "
                    "time, and times with their seconds",
                    first->line));
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (adds_up(wanted[i].measure) && is_counter(titles_[wanted[i].index], read, i))
      take_differences(i, read);
  }
  read.has_clock_times = read.has_clock_times || rows.front().time > kEarliestDate;
  return read;
}

void join_by_time(std::vector<DashboardRow>& rows) {
  std::ranges::stable_sort(rows, {}, &DashboardRow::time);
  std::vector<DashboardRow> joined;
  for (DashboardRow& row : rows) {
    if (joined.empty() || joined.back().time != row.time || overlap(joined.back(), row)) {
      joined.push_back(std::move(row));
      continue;
    }
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i]) joined.back().cells[i] = row.cells[i];
    }
  }
  rows = std::move(joined);
}

std::unique_ptr<Dashboard> open_dashboard(const DashboardOptions& options) {
  std::string text = read_text_file(options.file, kLargestExport);
  if (is_json(text) && text.find("\"Datapoints\"") != std::string::npos)
    return open_cloudwatch_reply(options.file.string(), std::move(text));
  if (is_json(text)) return open_prometheus_reply(options.file.string(), std::move(text));
  return open_exported_table(options, std::move(text));
}

Duration epoch_unit(double number) {
  Duration unit = std::chrono::seconds(1);
  while (unit.count() > 1 && number * to_seconds(unit) > to_seconds(kLatestTimestamp)) unit /= 1000;
  return unit;
}

}  // namespace stampede
