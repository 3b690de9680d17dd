#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/files/table.hpp"
#include "results/report/json.hpp"

namespace stampede {

/// Each node's utilization over time, at a bounded size. A cell that stands for several windows or nodes
/// holds the greatest of their values, so no peak is hidden.
struct HeatMap {
  struct Row {
    std::string tier;
    /// This is the busiest of the row's nodes.
    std::string node;
    std::size_t nodes = 1;
    /// There is a cell for each column, which is NaN while there is no such node.
    std::vector<double> cells;
  };

  /// These are the times at which the columns begin.
  std::vector<double> times;
  std::size_t windows_per_column = 1;
  /// The rows go tier by tier. A small tier has its nodes in the file's order. A large one has them busiest
  /// first, and all but the first few share rows.
  std::vector<Row> rows;
};

/// Takes the table of `nodes.csv`. The map is empty if that has no `utilization`.
HeatMap heat_map_of(const ResultTable& nodes);

Json to_json(const HeatMap& map);

}  // namespace stampede
