#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "results/report/json.hpp"

namespace stampede {

/// Each node's utilization over time, at a bounded size. A cell that stands for several windows or nodes
/// holds the greatest of their values, so no peak is hidden.
struct HeatMap {
  struct Row {
    std::string tier;
    /// The busiest of the row's nodes.
    std::string node;
    std::size_t nodes = 1;
    /// One for each column; NaN while there is no such node.
    std::vector<double> cells;
  };

  /// When each column begins.
  std::vector<double> times;
  std::size_t windows_per_column = 1;
  /// Tier by tier. A small tier has its nodes in the file's order. A large one has them busiest first, and
  /// all but the first few share rows.
  std::vector<Row> rows;
};

/// Streams a `nodes.csv`. The map is empty if it has no `utilization`.
HeatMap read_heat_map(const std::filesystem::path& file);

Json to_json(const HeatMap& map);

}  // namespace stampede
