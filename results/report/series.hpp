#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "results/files/table.hpp"
#include "results/report/json.hpp"

namespace stampede {

/// The curves that the page draws from a file with a row for each window.
struct Curves {
  /// The file has one series for each of these.
  enum class Each : std::uint8_t { run, workload, option };

  Each each = Each::run;
  /// These columns are drawn as they are.
  std::vector<std::string_view> levels;
  /// These columns are drawn as rates per second.
  std::vector<std::string_view> counts;
};

/// Returns `{series: [{label, times, end, windows_per_pair, curves}], left_out}`, thinned to a bounded size.
/// A curve whose column is missing is left out.
Json series_of(const ResultTable& table, const Curves& curves);

}  // namespace stampede
