#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "describe/stand_in.hpp"
#include "describe/zipf_fit.hpp"
#include "models/simulation.hpp"
#include "results/summary/summary.hpp"
#include "workloads/trace/trace.hpp"

namespace stampede {

struct DescribedFlush {
  Time at;
  double requests_before;
  /// This share of those requests was for the keys that it erases.
  double share;
};

/// Describes a trace in the terms of a workload.
struct TraceDescription {
  double requests = 0;
  bool is_timed = false;
  /// The rate is unset for a trace that is paced, or too short to measure.
  std::optional<double> rate;
  /// This holds the share of each `Operation`.
  std::array<double, kOperationNames.size()> mix{};
  /// The writes were captured at a cache, where they stored their values.
  bool stores_writes = false;
  std::vector<DescribedFlush> flushes;
  double keys_seen = 0;
  std::optional<ZipfFit> law;
  std::optional<double> mean_bytes;
  std::vector<StandIn> stand_ins;
  /// This is the largest gap between the miss ratios of the stand-ins and of the trace, in an LRU cache
  /// of any size.
  double stand_in_error = 0;

  /// These are the rows that `describe` prints.
  std::vector<Metric> metrics;
  /// The notes are about the fits, and the warnings are about the file.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Reads the trace once. It counts up to `key_budget` distinct keys exactly, and a sample of any more.
TraceDescription describe_trace(const TraceOptions& options, const Progress& progress = {},
                                std::size_t key_budget = 1'000'000);

}  // namespace stampede
