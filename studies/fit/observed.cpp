#include "studies/fit/observed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/options.hpp"
#include "base/wording.hpp"
#include "workloads/dashboard/dashboard.hpp"
#include "workloads/dashboard/rate_curve.hpp"

namespace stampede {
namespace {

constexpr auto kTitleEndings = std::to_array<std::string_view>({"", "%", "percent", "pct"});

/// A row's time may be off its step by this share of a step.
constexpr double kMostJitter = 0.25;

/// A bare number is in the file's `unit`, unless it is a Unix time in another unit.
Duration start_time_of(const std::string& text, Duration unit) {
  const double number = parse_exactly<double>(text).value_or(0);
  std::optional<Duration> time =
      parse_decimal_time(text, number > to_seconds(kEarliestDate) ? epoch_unit(number) : unit);
  if (!time) time = parse_duration(text);
  if (!time) time = blaming({"--start"}, [&] { return DateReader().read(text); });
  if (time) return *time;
  throw InputError(fmt::format(
      "--start is {}; wanted a time as the file has them, such as 2026-03-01T10:00:00", in_quotes(text)));
}

class ObservedReader {
 public:
  explicit ObservedReader(const ObservedOptions& options)
      : options_(options),
        dashboard_(open_dashboard({options.file, time_title(options), names_of(series_kinds())})) {
    choose_columns();
  }

  Observed read() {
    std::vector<WantedSeries> wanted;
    wanted.reserve(columns_.size());
    for (const Column& column : columns_) wanted.push_back({column.index, column.kind->measure});
    read_ = dashboard_->read(wanted);
    if (std::ssize(rows_) > kMostWindows)
      fail_at(rows_[kMostWindows], fmt::format("there are more rows than the limit of {}", kMostWindows));
    observed_.step = usual_step();
    observed_.range = options_.range;
    const std::vector<std::int64_t> places = place_rows();
    for (std::size_t i = 0; i < columns_.size(); ++i) add_series(i, places);
    return std::move(observed_);
  }

 private:
  using Row = DashboardRow;
  struct Column {
    const SeriesKind* kind;
    std::size_t index;
  };

  static std::optional<std::string> time_title(const ObservedOptions& options) {
    const auto chosen = std::ranges::find(options.columns, "time", &ColumnChoice::name);
    return chosen != options.columns.end() ? std::optional(chosen->title) : std::nullopt;
  }

  void choose_columns() {
    for (const ColumnChoice& choice : options_.columns) {
      if (choice.name == "time") continue;
      const SeriesKind* kind =
          blaming({"--column"}, [&] { return &row_named(series_kinds(), "series", choice.name); });
      columns_.push_back({kind, dashboard_->require(choice.title)});
    }
    if (columns_.empty()) choose_columns_by_name();
  }

  void choose_columns_by_name() {
    for (const SeriesKind& kind : series_kinds()) {
      for (const std::string_view ending : kTitleEndings) {
        if (const auto index = dashboard_->find(fmt::format("{} {}", kind.name, ending)))
          columns_.push_back({&kind, *index});
      }
    }
    std::vector<std::string> others;
    for (std::size_t i = 0; i < dashboard_->titles().size(); ++i) {
      if (std::ranges::count(columns_, i, &Column::index) == 0)
        others.push_back(in_quotes(dashboard_->titles()[i]));
    }
    if (columns_.empty()) {
      dashboard_->fail(
          fmt::format("no column is named after a series; say what one holds, as --column hit_ratio={}. The "
                      "series are {}",
                      others.empty() ? "TITLE" : others.front(), fmt::join(names_of(series_kinds()), ", ")));
    }
    if (!others.empty()) note(fmt::format("These columns are not matched: {}.", fmt::join(others, ", ")));
  }

  [[noreturn]] void fail_at(const Row& row, std::string_view message) const {
    throw InputError({options_.file.string(), row.line}, message);
  }

  /// Returns the median gap between rows, evened out over the file so that jitter in the times does
  /// not add up.
  Duration usual_step() const {
    std::vector<Duration> gaps;
    for (std::size_t i = 1; i < rows_.size(); ++i) gaps.push_back(rows_[i].time - rows_[i - 1].time);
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

  /// Returns the file's time for the scenario's 0 s.
  Duration start_time() const {
    const Duration first = rows_.front().time;
    if (!options_.start) return read_.usual_start();
    const Duration start = start_time_of(*options_.start, read_.time_unit);
    if (!read_.lacks_dates || !is_time_of_day(*options_.start)) return start;
    // The rows may cross midnight, so the start is put on the day that brings it nearest to their
    // first 24 hours.
    const Duration middle = first + std::min<Duration>(rows_.back().time - first, std::chrono::days(1)) / 2;
    return start + std::chrono::round<std::chrono::days>(middle - start);
  }

  /// Returns each row's number of steps from the scenario's 0 s.
  std::vector<std::int64_t> place_rows() {
    const Duration start = start_time();
    std::vector<std::int64_t> places;
    for (const Row& row : rows_) {
      const double steps =
          to_seconds(row.time - start) / to_seconds(observed_.step) - (read_.stamps_ends ? 1 : 0);
      places.push_back(std::llround(std::clamp<double>(steps, -1, kMostWindows)));
      if (steps > -1 && steps < kMostWindows && std::abs(steps - std::round(steps)) >= kMostJitter) {
        fail_at(row,
                fmt::format(
                    "this row is {} from the start, which is not a whole number of the file's steps of {}; "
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

  /// Returns the unit of the column's bare numbers: the one in its title, or else percent if they are too
  /// large for shares.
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
    if (adds_up(measure)) {
      const BareNumbers bare = bare_numbers_of(title, measure, rows_);
      if (bare.note && std::ranges::any_of(rows_, is_bare)) note(*bare.note);
      return bare.unit;
    }
    if (unit.has_unit || measure != Measure::share || std::ranges::none_of(rows_, passes_one)) return unit;
    note(fmt::format("{} passes 1, so it is read as per cent.", in_quotes(title)));
    return {0.01, true};
  }

  void add_series(std::size_t index, const std::vector<std::int64_t>& places) {
    const SeriesKind& kind = *columns_[index].kind;
    ObservedSeries series{&kind, dashboard_->titles()[columns_[index].index]};
    const Cell unit = bare_unit(index, series.title);
    bool has_bare_counts = false;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const std::optional<Cell>& given = rows_[i].cells[index];
      if (!given || places[i] < 0 || places[i] >= kMostWindows) continue;
      const Cell cell = given->has_unit ? *given : Cell{given->value * unit.value, true, unit.is_rate};
      if (kind.measure == Measure::share && cell.value > 1.1)
        fail_at(rows_[i], fmt::format("the column {} exceeds 100%; wanted a share", in_quotes(series.title)));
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
  std::unique_ptr<Dashboard> dashboard_;
  std::vector<Column> columns_;
  DashboardRows read_;
  const std::vector<Row>& rows_ = read_.rows;
  Observed observed_;
};

}  // namespace

Observed read_observed(const ObservedOptions& options) { return ObservedReader(options).read(); }

}  // namespace stampede
