#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/summary/run_result.hpp"

namespace stampede {

/// Something that a run shows, in a plain sentence or two.
struct Finding {
  /// The topic is `verdict`, `forecast`, `cases`, `harm`, `control`, `steps`, `retries`, `workers`,
  /// `ejection`, `failover`, `saturation`, `balance`, `copies`, `queries`, `staleness`, `stock` or `warning`.
  std::string_view topic;
  std::string text;
};

/// Returns the run's findings, with the verdict first.
std::vector<Finding> findings_of(const RunResult& result);

}  // namespace stampede
