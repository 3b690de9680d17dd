#include "results/report/node_traffic.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace stampede {
namespace {

/// A detector may find hundreds of keys, and the page holds a count for every node in every period.
constexpr std::size_t kMostShifts = 16;

/// Adds the times after the run's start that this column holds in the chosen rows, if there is such a column.
template <class IsChosen>
void add_times(std::set<double>& times, const ResultTable& table, std::string_view name, IsChosen is_chosen) {
  const auto column = table.find_column(name);
  if (!column) return;
  table.for_each_row([&](TableRow row) {
    const double time = number_of(row[*column]);
    if (time > 0 && is_chosen(row)) times.insert(time);
  });
}

}  // namespace

std::vector<double> traffic_boundaries(const ResultTable& events, const ResultTable& hot_keys) {
  const auto every_row = [](TableRow) { return true; };
  const auto action = events.find_column("action");
  std::set<double> shifts;
  add_times(shifts, hot_keys, "remedy_from_s", every_row);
  add_times(shifts, events, "time_s", [&](TableRow row) {
    return action && (text_of(row[*action]) == "spike" || text_of(row[*action]) == "detect");
  });
  std::set<double> changes = shifts;
  for (const char* name : {"time_s", "end_s"}) add_times(changes, events, name, every_row);

  std::set<double> boundaries;
  std::size_t taken = 0;
  for (const double shift : shifts) {
    if (++taken > kMostShifts) break;
    const auto place = changes.find(shift);
    if (place != changes.begin()) boundaries.insert(*std::prev(place));
    boundaries.insert(shift);
    if (std::next(place) != changes.end()) boundaries.insert(*std::next(place));
  }
  return {boundaries.begin(), boundaries.end()};
}

Json node_traffic_of(const ResultTable& nodes, const std::vector<double>& boundaries) {
  const auto requests = nodes.find_column("requests");
  if (boundaries.empty() || !requests) return {};
  const std::size_t time = nodes.column("time_s");
  const std::size_t tier = nodes.column("tier");
  const std::size_t node = nodes.column("node");

  std::vector<double> starts;
  std::map<std::pair<std::string, std::string>, std::vector<double>> counts;
  auto next = boundaries.begin();
  nodes.for_each_row([&](TableRow row) {
    const double window = number_of(row[time]);
    if (starts.empty() || (next != boundaries.end() && window >= *next)) {
      starts.push_back(window);
      next = std::ranges::upper_bound(boundaries, window);
    }
    std::vector<double>& periods = counts[{text_of(row[tier]), text_of(row[node])}];
    periods.resize(starts.size());
    periods.back() += number_of(row[*requests]);
  });

  std::vector<Json> rows;
  for (auto& [name, periods] : counts) {
    periods.resize(starts.size());
    rows.push_back(Json::object(
        {{"tier", json_text(name.first)}, {"node", json_text(name.second)}, {"requests", periods}}));
  }
  return Json::object({{"starts", starts}, {"rows", rows}});
}

}  // namespace stampede
