#include "experiments/fit/observed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/options.hpp"
#include "base/table/ascii.hpp"
#include "experiments/fit/cells.hpp"
#include "results/wording.hpp"

namespace stampede {
namespace {

constexpr auto kTimeTitles =
    std::to_array<std::string_view>({"time_s", "time", "timestamp", "time_ms", "timestamp_ms", "time_days",
                                     "time_utc", "datetime", "date_time", "date", "ts", "t"});
constexpr auto kTitleEndings = std::to_array<std::string_view>({"", "%", "percent", "pct"});
/// A number of seconds past this is a date, from 1973 on, and not a time since the start.
constexpr Duration kEarliestDate = std::chrono::seconds(100'000'000);

/// Of a step.
constexpr double kMostJitter = 0.25;

/// The unit of a Unix time: seconds, unless it is too large for them.
Duration epoch_unit(double number) {
  Duration unit = std::chrono::seconds(1);
  while (unit.count() > 1 && number * to_seconds(unit) > to_seconds(kLatestTimestamp)) unit /= 1000;
  return unit;
}

/// A bare number counts the file's `unit`, unless it is a Unix time in some other.
Duration start_time_of(const std::string& text, Duration unit) {
  DateOrder order = DateOrder::unknown;
  const double number = parse_exactly<double>(text).value_or(0);
  std::optional<Duration> time =
      parse_decimal_time(text, number > to_seconds(kEarliestDate) ? epoch_unit(number) : unit);
  if (!time) time = parse_duration(text);
  if (!time) time = blaming({"--start"}, [&] { return parse_date_time(text, order); });
  if (time) return *time;
  throw InputError(fmt::format(
      "--start is {}; wanted a time as the file has them, such as 2026-03-01T10:00:00", in_quotes(text)));
}

class ObservedReader {
 public:
  explicit ObservedReader(const ObservedOptions& options)
      : options_(options),
        time_titles_(time_titles(options)),
        table_(options.file, time_titles_, names_of(series_kinds())) {
    for (const std::string_view title : time_titles_) {
      if (const std::optional<TableColumn> found = table_.find_column(title)) {
        time_ = *found;
        break;
      }
    }
    choose_columns();
  }

  Observed read() {
    while (table_.next_row()) read_row();
    if (rows_.size() < 2) table_.fail("wanted at least two rows of values");
    std::ranges::stable_sort(rows_, {}, &Row::time);
    observed_.step = usual_step();
    const std::vector<std::int64_t> places = place_rows();
    for (std::size_t i = 0; i < columns_.size(); ++i) add_series(i, places);
    return std::move(observed_);
  }

 private:
  struct Column {
    const SeriesKind* kind;
    TableColumn place;
  };
  struct Row {
    Duration time;
    std::size_t line;
    std::vector<std::optional<Cell>> cells;
  };

  static std::vector<std::string_view> time_titles(const ObservedOptions& options) {
    const auto chosen = std::ranges::find(options.columns, "time", &ColumnChoice::name);
    if (chosen != options.columns.end()) return {chosen->title};
    return {kTimeTitles.begin(), kTimeTitles.end()};
  }

  void choose_columns() {
    for (const ColumnChoice& choice : options_.columns) {
      if (choice.name == "time") continue;
      const SeriesKind* kind =
          blaming({"--column"}, [&] { return &row_named(series_kinds(), "series", choice.name); });
      columns_.push_back({kind, table_.column(choice.title)});
    }
    if (columns_.empty()) choose_columns_by_name();
  }

  void choose_columns_by_name() {
    for (const SeriesKind& kind : series_kinds()) {
      for (const std::string_view ending : kTitleEndings) {
        if (const auto place = table_.find_column(fmt::format("{} {}", kind.name, ending)))
          columns_.push_back({&kind, *place});
      }
    }
    std::vector<std::string> others;
    for (std::size_t i = 0; i < table_.header().size(); ++i) {
      const bool is_used = std::ranges::any_of(columns_, [&](const Column& c) { return c.place.index == i; });
      if (!is_used && i != time_.index && !table_.header()[i].empty())
        others.push_back(in_quotes(table_.header()[i]));
    }
    if (columns_.empty()) {
      table_.fail(
          fmt::format("no column is named after a series; say what one holds, as --column hit_ratio={}. The "
                      "series are {}",
                      others.empty() ? "TITLE" : others.front(), fmt::join(names_of(series_kinds()), ", ")));
    }
    if (!others.empty()) note(fmt::format("These columns are not matched: {}.", fmt::join(others, ", ")));
  }

  void read_row() {
    if (std::ssize(rows_) == kMostWindows)
      table_.fail(fmt::format("there are more rows than the limit of {}", kMostWindows));
    const std::string_view time = unpadded(table_.text(time_));
    has_clock_times_ = has_clock_times_ || time.find(':') != std::string_view::npos;
    lacks_dates_ = lacks_dates_ || is_time_of_day(time);
    if (rows_.empty() && time.find_first_not_of("0123456789.,' ") == std::string_view::npos &&
        time.size() > 10 && time_.time_unit == std::chrono::seconds(1)) {
      time_.time_unit = epoch_unit(table_.number(time_));
    }
    Row& row = rows_.emplace_back(Row{table_.timestamp(time_), table_.line()});
    for (const Column& column : columns_)
      row.cells.push_back(read_cell(table_, column.place, column.kind->measure));
  }

  [[noreturn]] void fail_at(const Row& row, std::string_view message) const {
    throw InputError({options_.file.string(), row.line}, message);
  }

  /// The median gap between rows, evened out over the file so that jitter in the times does not add up.
  Duration usual_step() const {
    std::vector<Duration> gaps;
    for (std::size_t i = 1; i < rows_.size(); ++i) {
      gaps.push_back(rows_[i].time - rows_[i - 1].time);
      if (gaps.back() > Duration{}) continue;
      fail_at(rows_[i],
              fmt::format("this row has the same time as line {}; wanted one row for each time, with its "
                          "seconds, and a column for each series",
                          rows_[i - 1].line));
    }
    std::ranges::sort(gaps);
    const double median = to_seconds(gaps[(gaps.size() - 1) / 2]);
    double steps = 0;
    Duration span{};
    for (const Duration gap : gaps) {
      const double whole_steps = std::round(to_seconds(gap) / median);
      if (whole_steps == 0 || std::abs(to_seconds(gap) / median - whole_steps) >= kMostJitter) continue;
      steps += whole_steps;
      span += gap;
    }
    return scaled(span, 1 / steps);
  }

  /// The file's time for the scenario's 0 s.
  Duration start_time() const {
    const Duration first = rows_.front().time;
    if (!options_.start) return has_clock_times_ || first > kEarliestDate ? first : Duration{};
    const Duration start = start_time_of(*options_.start, time_.time_unit.value_or(std::chrono::seconds(1)));
    if (!lacks_dates_ || !is_time_of_day(*options_.start)) return start;
    // The rows may cross midnight, so it falls on the day that puts it nearest to their first 24 hours.
    const Duration middle = first + std::min<Duration>(rows_.back().time - first, std::chrono::days(1)) / 2;
    return start + std::chrono::round<std::chrono::days>(middle - start);
  }

  /// Each row's number of steps from the scenario's 0 s.
  std::vector<std::int64_t> place_rows() {
    const Duration start = start_time();
    std::vector<std::int64_t> places;
    for (const Row& row : rows_) {
      const double steps = to_seconds(row.time - start) / to_seconds(observed_.step);
      places.push_back(std::llround(std::clamp<double>(steps, -1, kMostWindows)));
      if (steps > -1 && steps < kMostWindows && std::abs(steps - std::round(steps)) >= kMostJitter) {
        fail_at(row, fmt::format(
                         "this row is {} from the start, which is no whole number of the file's steps of {}; "
                         "wanted evenly spaced rows, and the time of one of them for --start",
                         seconds(row.time - start), seconds(observed_.step)));
      }
    }
    const auto outside =
        std::ranges::count_if(places, [](std::int64_t p) { return p < 0 || p >= kMostWindows; });
    if (outside > 0)
      note(fmt::format("{} before the start or far beyond it.",
                       counted(static_cast<double>(outside), "row lies", "rows lie")));
    return places;
  }

  /// The unit of the column's bare numbers: that in its title, or else per cent if they are too large for
  /// shares.
  Cell bare_unit(std::size_t index, const std::string& title) {
    const Measure measure = columns_[index].kind->measure;
    const Cell unit = unit_in_title(title, measure);
    const auto passes_one = [&](const Row& row) {
      return row.cells[index] && !row.cells[index]->has_unit && row.cells[index]->value > 1.01;
    };
    const auto is_bare = [&](const Row& row) { return row.cells[index] && !row.cells[index]->has_unit; };
    if (!unit.has_unit && measure == Measure::milliseconds && std::ranges::any_of(rows_, is_bare))
      note(fmt::format("{} is read as milliseconds; for another unit, end its title in one, as (s).",
                       in_quotes(title)));
    if (unit.has_unit || measure != Measure::share || std::ranges::none_of(rows_, passes_one)) return unit;
    note(fmt::format("{} passes 1, so it is read as per cent.", in_quotes(title)));
    return {0.01, true};
  }

  void add_series(std::size_t index, const std::vector<std::int64_t>& places) {
    const SeriesKind& kind = *columns_[index].kind;
    ObservedSeries series{&kind, table_.header()[columns_[index].place.index]};
    const Cell unit = bare_unit(index, series.title);
    bool has_bare_counts = false;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const std::optional<Cell>& given = rows_[i].cells[index];
      if (!given || places[i] < 0 || places[i] >= kMostWindows) continue;
      const Cell cell = given->has_unit ? *given : Cell{given->value * unit.value, true, unit.is_rate};
      if (kind.measure == Measure::share && cell.value > 1.1)
        fail_at(rows_[i], fmt::format("the column {} passes 100%; wanted a share", in_quotes(series.title)));
      has_bare_counts = has_bare_counts || (kind.measure == Measure::count && !cell.is_rate);
      series.values.resize(places[i] + 1);
      series.values.back() =
          cell.value * (kind.measure == Measure::count && cell.is_rate ? to_seconds(observed_.step) : 1);
    }
    if (has_bare_counts && series.title != kind.name &&
        seconds(observed_.step) != seconds(std::chrono::seconds(1))) {
      note(fmt::format("{} is read as a count in each {}; if it is a rate, name it {}_per_s.",
                       in_quotes(series.title), seconds(observed_.step), kind.name));
    }
    observed_.series.push_back(std::move(series));
  }

  void note(std::string text) { observed_.notes.push_back(std::move(text)); }

  const ObservedOptions& options_;
  std::vector<std::string_view> time_titles_;
  TableReader table_;
  TableColumn time_;
  bool has_clock_times_ = false;
  bool lacks_dates_ = false;
  std::vector<Column> columns_;
  std::vector<Row> rows_;
  Observed observed_;
};

}  // namespace

Observed read_observed(const ObservedOptions& options) { return ObservedReader(options).read(); }

}  // namespace stampede
