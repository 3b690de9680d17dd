#pragma once

#include <cstddef>
#include <optional>

#include "models/recording/recording.hpp"

// These functions compute ratios and sums over the windows of a recording.

namespace stampede {

/// A node is saturated when it is at least this busy, and a tier is when any of its nodes is.
inline constexpr double kSaturated = 0.95;

/// The windows from `first` up to but not including `last`.
struct Windows {
  std::size_t first = 0;
  std::size_t last = 0;

  std::size_t size() const { return last - first; }
};

inline std::optional<double> hit_ratio(const Counts& counts) {
  return ratio(counts(Count::hits), counts.cache_reads());
}
inline std::optional<double> failed_ratio(const Counts& counts) {
  return ratio(counts(Count::failed), counts(Count::requests));
}

/// A place where requests wait.
enum class WaitPlace : std::uint8_t { worker, connection, cache, database };
/// Returns the time spent waiting at `place` during these windows, per request that arrived in them.
std::optional<double> mean_wait_ms(const Recording& run, Windows windows, WaitPlace place);

/// Returns the node's busy share after the warm-up. The recording must have the nodes' samples.
double mean_utilization(const Recording& run, NodeId node);

Counts sum_over(const Recording& run, Windows windows);
/// Returns how many windows it takes to cover `time`, and at least one.
std::size_t windows_in(const Recording& run, Duration time);
/// Returns the windows after the warm-up.
Windows measured(const Recording& run);

std::optional<double> least_hit_ratio(const Recording& run, Windows windows);
/// Returns the queries per second of the busiest window. A very short last window is left out, as its
/// rate is mostly noise.
std::optional<double> peak_db_rate(const Recording& run, Windows windows);

}  // namespace stampede
