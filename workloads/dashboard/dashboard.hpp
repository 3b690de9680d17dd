#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "workloads/dashboard/cells.hpp"

namespace stampede {

/// A series to read, by its place among a dashboard's titles.
struct WantedSeries {
  std::size_t index;
  Measure measure;
};

struct DashboardRow {
  /// The time is the file's own.
  Duration time;
  std::size_t line;
  /// There is a cell for each wanted series, which is unset for a gap.
  std::vector<std::optional<Cell>> cells;
};

struct DashboardRows {
  /// The rows are in order of time, and no two have the same time.
  std::vector<DashboardRow> rows;
  /// This is the unit of a bare number in the column of times.
  Duration time_unit = std::chrono::seconds(1);
  /// The times are dates or times of day, and so do not count from the start of the run.
  bool has_clock_times = false;
  bool lacks_dates = false;
  /// A row's time is the end of the period that it describes, as in Prometheus, and not its start.
  bool stamps_ends = false;

  /// Returns the file's time that corresponds to a scenario's 0 s, unless the user gives another.
  Duration usual_start() const { return has_clock_times ? rows.front().time : Duration{}; }
};

/// Series over time, as a dashboard exports them: a table with a column for each series, a table with a row
/// for each value, or the JSON with which Prometheus or CloudWatch answers a query.
class Dashboard {
 public:
  virtual ~Dashboard() = default;

  const std::vector<std::string>& titles() const { return titles_; }
  /// Finds a series by its title, ignoring letter case and the marks between words.
  std::optional<std::size_t> find(std::string_view title) const;
  /// Finds a series as `find` does, and refuses the file if there is none.
  std::size_t require(std::string_view title) const;
  /// Reads the values. It may be called once, and refuses a file that has fewer than two times.
  DashboardRows read(const std::vector<WantedSeries>& wanted);

  /// Throws an `InputError` about the file's header.
  [[noreturn]] void fail(std::string_view message) const { throw InputError(origin_, message); }

 protected:
  /// Returns the rows in any order.
  virtual DashboardRows read_rows(const std::vector<WantedSeries>& wanted) = 0;

  Origin origin_;
  std::vector<std::string> titles_;
};

struct DashboardOptions {
  std::filesystem::path file;
  /// This names the column of times, if its title is not one of the usual ones.
  std::optional<std::string> time_title;
  /// Series may have these titles, which help to tell the header from a caption above it.
  std::vector<std::string_view> likely_titles;
  NumberStyle::Wanted numbers = NumberStyle::Wanted::any;
};

/// Throws an `InputError` with the file and line.
std::unique_ptr<Dashboard> open_dashboard(const DashboardOptions& options);

/// A number of seconds past this is a date, from 1973 on, and not a time since the start.
inline constexpr Duration kEarliestDate = std::chrono::seconds(100'000'000);
/// Returns the unit of a Unix time: seconds, unless the number is too large for them.
Duration epoch_unit(double number);

}  // namespace stampede
