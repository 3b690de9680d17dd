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

}  // namespace

RateCurve read_rate_curve(const std::filesystem::path& file, const std::optional<std::string>& title,
                          NumberStyle::Wanted numbers) {
  const auto dashboard = open_dashboard({.file = file, .numbers = numbers});
  const std::size_t index = title ? dashboard->require(*title) : only_series(*dashboard);
  const Cell unit = unit_in_title(dashboard->titles()[index], Measure::rate);
  const DashboardRows read = dashboard->read({{index, Measure::rate}});
  RateCurve curve;
  for (const DashboardRow& row : read.rows) {
    const Time at = row.time - read.usual_start();
    if (at < Time{} || at > kLongestTime)
      throw InputError({file.string(), row.line},
                       "this row's time is before 0 s, or over ten years after it");
    if (const std::optional<Cell>& cell = row.cells.front())
      curve.schedule.points.push_back({at, cell->has_unit ? cell->value : cell->value * unit.value});
  }
  if (curve.schedule.points.empty()) dashboard->fail("the series has gaps only; wanted at least one rate");
  const auto is_bare = [](const DashboardRow& row) {
    return row.cells.front() && !row.cells.front()->has_unit;
  };
  const auto note = note_on_rate_unit(dashboard->titles()[index]);
  if (note && std::ranges::any_of(read.rows, is_bare)) curve.notes.push_back(*note);
  return curve;
}

}  // namespace stampede
