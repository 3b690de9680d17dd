#include "workloads/dashboard/rate_curve.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stampede {
namespace {

std::size_t only_series(const Dashboard& dashboard) {
  const std::vector<std::string>& titles = dashboard.titles();
  if (titles.empty()) dashboard.fail("there is no series beside the times");
  if (titles.size() == 1) return 0;
  dashboard.fail(fmt::format("there are {} series, such as {} and {}; name one in `column`", titles.size(),
                             in_quotes(titles[0]), in_quotes(titles[1])));
}

/// A query such as `increase(x[1m])` names its period. Otherwise it is the shortest time between two rows, as
/// some may be missing.
Duration period_of(std::string_view title, const std::vector<DashboardRow>& rows) {
  const std::size_t open = title.find('[', title.find("increase("));
  const std::string_view range =
      open < title.size() ? title.substr(open + 1, title.find(']', open) - open - 1) : "";
  if (const auto named = parse_duration(range); named > Duration{}) return *named;
  Duration period = kNever;
  for (std::size_t i = 1; i < rows.size(); ++i) period = std::min(period, rows[i].time - rows[i - 1].time);
  return period;
}

}  // namespace

BareNumbers bare_numbers_of(std::string_view title, Measure measure, const std::vector<DashboardRow>& rows) {
  const Cell unit = unit_in_title(title, measure);
  if (!counts_for_each_row(title)) return {unit, note_on_rate_unit(title)};
  const Duration period = period_of(title, rows);
  return {
      {unit.value / to_seconds(period), true, true},
      fmt::format("{} is read as a count in each {}. If it is a rate, end the title in its unit, as (req/s).",
                  in_quotes(title), format_duration(period))};
}

RateCurve read_rate_curve(const std::filesystem::path& file, const std::optional<std::string>& title,
                          NumberStyle::Wanted numbers) {
  const auto dashboard = open_dashboard({.file = file, .numbers = numbers});
  const std::size_t index = title ? dashboard->require(*title) : only_series(*dashboard);
  const std::string& own_title = dashboard->titles()[index];
  const DashboardRows read = dashboard->read({{index, Measure::rate}});
  const BareNumbers bare = bare_numbers_of(own_title, Measure::rate, read.rows);
  RateCurve curve;
  for (const DashboardRow& row : read.rows) {
    const Time at = row.time - read.usual_start();
    if (at < Time{} || at > kLongestTime)
      throw InputError({file.string(), row.line},
                       "this row's time is before 0 s, or over ten years after it");
    if (const std::optional<Cell>& cell = row.cells.front())
      curve.schedule.points.push_back({at, cell->has_unit ? cell->value : cell->value * bare.unit.value});
  }
  if (curve.schedule.points.empty()) dashboard->fail("the series has gaps only; wanted at least one rate");
  const auto is_bare = [](const DashboardRow& row) {
    return row.cells.front() && !row.cells.front()->has_unit;
  };
  if (bare.note && std::ranges::any_of(read.rows, is_bare)) curve.notes.push_back(*bare.note);
  return curve;
}

}  // namespace stampede
