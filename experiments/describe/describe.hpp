#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "experiments/describe/zipf_fit.hpp"
#include "models/simulation.hpp"
#include "results/summary.hpp"
#include "workloads/trace/trace.hpp"

namespace stampede {

/// A trace as a workload.
struct TraceDescription {
  double requests = 0;
  bool is_timed = false;
  /// Empty for a trace that is paced, or shorter than can be measured.
  std::optional<double> rate;
  /// The share of each `Operation`.
  std::array<double, kOperationNames.size()> mix{};
  double keys_seen = 0;
  std::optional<ZipfFit> law;
  std::optional<double> mean_bytes;

  /// All of that and more, as `describe` prints it.
  std::vector<Metric> metrics;
  std::vector<std::string> notes;
};

/// Reads the trace once. It counts up to `key_budget` distinct keys exactly, and a sample of any more.
TraceDescription describe_trace(const TraceOptions& options, const Progress& progress = {},
                                std::size_t key_budget = 1'000'000);

}  // namespace stampede
