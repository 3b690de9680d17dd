// This file reads a dashboard's export as a table, with a column for each series or a row for each value.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "base/ascii.hpp"
#include "base/table/titles.hpp"
#include "workloads/dashboard/layouts.hpp"

namespace stampede {
namespace {

constexpr auto kTimeTitles =
    std::to_array<std::string_view>({"time_s", "time", "timestamp", "time_ms", "timestamp_ms", "time_days",
                                     "time_utc", "datetime", "date_time", "date", "ts", "t"});
constexpr auto kSeriesTitles = std::to_array<std::string_view>({"series", "metric", "name", "field"});
constexpr std::size_t kMostExportedRows = 10'000'000;

class ExportedTable final : public Dashboard {
 public:
  ExportedTable(const DashboardOptions& options, std::string text)
      : options_(options), text_(std::move(text)), table_(open_table()) {
    origin_ = {options.file.string(), table_.line()};
    for (const std::string_view title : time_titles()) {
      if (const auto found = table_.find_column(title)) {
        time_ = *found;
        break;
      }
    }
    for (std::size_t i = 0; i < table_.header().size(); ++i) {
      if (i != time_.index && !table_.header()[i].empty()) columns_.push_back(table_.column_at(i));
    }
    scan_rows();
    if (value_) return;
    for (const TableColumn column : columns_) titles_.push_back(table_.header()[column.index]);
  }

 private:
  std::vector<std::string_view> time_titles() const {
    if (options_.time_title) return {*options_.time_title};
    return {kTimeTitles.begin(), kTimeTitles.end()};
  }

  TableReader open_table() const {
    return {LineReader(options_.file.string(), text_), time_titles(), options_.likely_titles};
  }

  /// A first pass finds the layout, and the names of the series if they are in the rows.
  void scan_rows() {
    const auto value = std::ranges::find_if(columns_, [&](TableColumn column) {
      return canonical_title(table_.header()[column.index]) == "value";
    });
    const bool may_have_names = value != columns_.end() && columns_.size() > 1;
    bool has_names =
        may_have_names && columns_.size() == 2 && std::ranges::any_of(columns_, [&](TableColumn column) {
          return Title(table_.header()[column.index]).is_about(kSeriesTitles);
        });
    std::unordered_set<std::string> times;
    TableReader table = open_table();
    for (std::size_t count = 1; table.next_row(); ++count) {
      if (count > kMostExportedRows)
        table.fail(fmt::format("there are more rows than the limit of {}", kMostExportedRows));
      if (may_have_names && !has_names) has_names = !times.emplace(table.text(time_)).second;
    }
    if (has_names) list_series_in_rows(*value);
  }

  void list_series_in_rows(TableColumn value) {
    value_ = value;
    std::erase_if(columns_, [&](TableColumn column) { return column.index == value.index; });
    for (TableReader table = open_table(); table.next_row();) {
      const std::string name = series_name(table);
      if (series_.emplace(name, titles_.size()).second) titles_.push_back(name);
    }
  }

  std::string series_name(const TableReader& table) const {
    std::string name;
    for (const TableColumn column : columns_) name.append(name.empty() ? "" : " ").append(table.text(column));
    return name;
  }

  DashboardRows read_rows(const std::vector<WantedSeries>& wanted) override {
    DashboardRows read;
    while (table_.next_row()) {
      DashboardRow row{read_time(read), table_.line(), std::vector<std::optional<Cell>>(wanted.size())};
      const std::size_t named = value_ ? series_.at(series_name(table_)) : 0;
      bool is_wanted = false;
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (value_ && wanted[i].index != named) continue;
        row.cells[i] = read_value(value_ ? *value_ : columns_[wanted[i].index], wanted[i].measure);
        is_wanted = true;
      }
      if (is_wanted) read.rows.push_back(std::move(row));
    }
    if (value_) join_by_time(read.rows);
    read.time_unit = time_.time_unit.value_or(read.time_unit);
    return read;
  }

  Duration read_time(DashboardRows& read) {
    const std::string_view time = unpadded(table_.text(time_));
    read.has_clock_times = read.has_clock_times || time.find(':') != std::string_view::npos;
    read.lacks_dates = read.lacks_dates || is_time_of_day(time);
    if (read.rows.empty() && time.find_first_not_of("0123456789.,' ") == std::string_view::npos &&
        time.size() > 10 && time_.time_unit == std::chrono::seconds(1)) {
      time_.time_unit = epoch_unit(table_.number(time_));
    }
    return table_.timestamp(time_);
  }

  /// No share is in the thousands.
  std::optional<Cell> read_value(TableColumn column, Measure measure) {
    return read_cell(table_, column, measure,
                     measure == Measure::share ? NumberStyle::Wanted::fraction : options_.numbers);
  }

  DashboardOptions options_;
  std::string text_;
  TableReader table_;
  TableColumn time_;
  /// These columns hold the series or, if `value_` is set, the parts of a series' name.
  std::vector<TableColumn> columns_;
  /// This is set if each row has one value of one series.
  std::optional<TableColumn> value_;
  std::map<std::string, std::size_t> series_;
};

}  // namespace

std::unique_ptr<Dashboard> open_exported_table(const DashboardOptions& options, std::string text) {
  return std::make_unique<ExportedTable>(options, std::move(text));
}

}  // namespace stampede
