#include "results/report/heat_map.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include "base/error.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostColumns = 512;
/// If a tier has more nodes than these two numbers together, the busiest nodes get rows of their own and the
/// rest share rows.
constexpr std::size_t kOwnRows = 20;
constexpr std::size_t kSharedRows = 12;

/// Gathers windows into columns, which double in width whenever there are too many.
class HeatGrid {
 public:
  void begin_window(double time) {
    next_row_ = 0;
    if (windows_++ % map_.windows_per_column != 0) return;
    if (map_.times.size() == kMostColumns) double_columns();
    map_.times.push_back(time);
  }

  void add(std::string_view tier, std::string_view node, double utilization) {
    std::vector<double>& cells = row_of(tier, node).cells;
    cells.resize(map_.times.size(), NAN);
    cells.back() = std::fmax(cells.back(), utilization);
  }

  HeatMap finish() && {
    for (HeatMap::Row& row : map_.rows) row.cells.resize(map_.times.size(), NAN);
    return std::move(map_);
  }

 private:
  /// Each window lists the nodes in much the same order, so the next row is nearly always the right one.
  HeatMap::Row& row_of(std::string_view tier, std::string_view node) {
    std::vector<HeatMap::Row>& rows = map_.rows;
    if (next_row_ == rows.size() || rows[next_row_].node != node || rows[next_row_].tier != tier) {
      const auto [place, is_new] = places_.try_emplace({std::string(tier), std::string(node)}, rows.size());
      if (is_new) rows.push_back({std::string(tier), std::string(node)});
      next_row_ = place->second;
    }
    return rows[next_row_++];
  }

  void double_columns() {
    constexpr std::size_t kHalf = kMostColumns / 2;
    for (std::size_t i = 0; i < kHalf; ++i) map_.times[i] = map_.times[2 * i];
    map_.times.resize(kHalf);
    for (HeatMap::Row& row : map_.rows) {
      row.cells.resize(kMostColumns, NAN);
      for (std::size_t i = 0; i < kHalf; ++i)
        row.cells[i] = std::fmax(row.cells[2 * i], row.cells[2 * i + 1]);
      row.cells.resize(kHalf);
    }
    map_.windows_per_column *= 2;
  }

  HeatMap map_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
  std::size_t next_row_ = 0;
  std::size_t windows_ = 0;
};

/// Rows are ranked by their peak, and ties by their load over the whole run.
std::pair<double, double> busyness(const HeatMap::Row& row) {
  double peak = 0;
  double total = 0;
  for (const double cell : row.cells) {
    peak = std::fmax(peak, cell);
    total += std::fmax(0, cell);
  }
  return {peak, total};
}

HeatMap::Row shared_row(std::span<const HeatMap::Row> rows) {
  HeatMap::Row shared = rows.front();
  shared.nodes = rows.size();
  for (const HeatMap::Row& row : rows) {
    std::ranges::transform(shared.cells, row.cells, shared.cells.begin(),
                           [](double a, double b) { return std::fmax(a, b); });
  }
  return shared;
}

/// Merges one tier's rows until they are few enough to be labelled.
std::vector<HeatMap::Row> condensed(std::vector<HeatMap::Row> rows) {
  if (rows.size() <= kOwnRows + kSharedRows) return rows;
  std::ranges::stable_sort(rows, std::greater<>(), busyness);
  const auto rest = std::span(rows).subspan(kOwnRows);
  std::vector<HeatMap::Row> kept(rows.begin(), rows.begin() + kOwnRows);
  for (std::size_t i = 0; i < kSharedRows; ++i) {
    const std::size_t first = i * rest.size() / kSharedRows;
    kept.push_back(shared_row(rest.subspan(first, (i + 1) * rest.size() / kSharedRows - first)));
  }
  return kept;
}

HeatMap condensed_by_tier(HeatMap map) {
  std::map<std::string, std::vector<HeatMap::Row>> tiers;
  for (HeatMap::Row& row : std::exchange(map.rows, {})) {
    std::vector<HeatMap::Row>& tier = tiers[row.tier];
    tier.push_back(std::move(row));
  }
  for (auto& [tier, rows] : tiers)
    std::ranges::move(condensed(std::move(rows)), std::back_inserter(map.rows));
  return map;
}

}  // namespace

HeatMap heat_map_of(const ResultTable& nodes) {
  const auto utilization = nodes.find_column("utilization");
  if (!utilization) return {};
  const std::size_t time = nodes.column("time_s");
  const std::size_t tier = nodes.column("tier");
  const std::size_t node = nodes.column("node");

  HeatGrid grid;
  double window = -std::numeric_limits<double>::infinity();
  nodes.for_each_row([&](TableRow row) {
    const double start = number_of(row[time]);
    if (!(start >= window)) throw InputError("wanted the windows in order of time");
    if (std::exchange(window, start) < start) grid.begin_window(start);
    grid.add(text_of(row[tier]), text_of(row[node]), number_of(row[*utilization]));
  });
  return condensed_by_tier(std::move(grid).finish());
}

Json to_json(const HeatMap& map) {
  std::vector<Json> rows;
  rows.reserve(map.rows.size());
  for (const HeatMap::Row& row : map.rows) {
    rows.push_back(Json::object({{"tier", json_text(row.tier)},
                                 {"node", json_text(row.node)},
                                 {"nodes", row.nodes},
                                 {"cells", row.cells}}));
  }
  return Json::object({{"times", map.times}, {"windows_per_column", map.windows_per_column}, {"rows", rows}});
}

}  // namespace stampede
