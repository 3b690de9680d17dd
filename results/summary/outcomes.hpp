#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "models/recording/recording.hpp"

namespace stampede {

/// Every table gives these figures for a set of requests, such as those of one window or one workload. Each
/// is also a metric of the summary.
inline constexpr auto kOutcomeNames = std::to_array<std::string_view>(
    {"requests", "reads", "hits", "misses", "hit_ratio", "completed", "failed", "failed_ratio", "retries",
     "stale_reads", "db_queries", "latency_mean_ms", "latency_p50_ms", "latency_p99_ms"});

/// The values are in the order of `kOutcomeNames`.
std::array<std::optional<double>, kOutcomeNames.size()> outcome_values(const Outcomes& outcomes);

}  // namespace stampede
