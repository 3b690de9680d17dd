#include "results/judgement/measures.hpp"

#include <algorithm>

namespace stampede {

std::optional<double> mean_wait_ms(const Recording& run, Windows windows, WaitPlace place) {
  double nanos = 0;
  for (const Window& window : std::span(run.windows).subspan(windows.first, windows.size())) {
    const std::array waits{window.clients.worker_wait_nanos, window.clients.connection_wait_nanos,
                           window.tiers[Tier::cache].wait_nanos, window.tiers[Tier::database].wait_nanos};
    nanos += waits.at(static_cast<std::size_t>(place));
  }
  return ratio(nanos / 1e6, sum_over(run, windows)(Count::requests));
}

double mean_utilization(const Recording& run, NodeId node) {
  double busy = 0;
  double seconds = 0;
  for (const NodeSample& sample : run.nodes[node]) {
    if (sample.window < run.skipped_windows) continue;
    busy += sample.utilization * to_seconds(run.length_of(sample.window));
    seconds += to_seconds(run.length_of(sample.window));
  }
  return ratio(busy, seconds).value_or(0);
}

Counts sum_over(const Recording& run, Windows windows) {
  Counts sum;
  for (std::size_t i = windows.first; i < windows.last; ++i) sum += run.windows[i].counts;
  return sum;
}

std::size_t windows_in(const Recording& run, Duration time) {
  return std::max<std::size_t>(1, (time + run.window - Duration(1)) / run.window);
}

Windows measured(const Recording& run) {
  return {std::min(run.skipped_windows, run.windows.size()), run.windows.size()};
}

std::optional<double> least_hit_ratio(const Recording& run, Windows windows) {
  std::optional<double> least;
  for (std::size_t i = windows.first; i < windows.last; ++i) {
    if (const auto hits = hit_ratio(run.windows[i].counts)) least = std::min(least.value_or(1), *hits);
  }
  return least;
}

std::optional<double> peak_db_rate(const Recording& run, Windows windows) {
  std::optional<double> peak;
  for (std::size_t i = windows.first; i < windows.last; ++i) {
    if (i > windows.first && run.length_of(i) < run.window / 4) continue;
    peak = std::max(peak, ratio(run.windows[i].counts(Count::db_queries), to_seconds(run.length_of(i))));
  }
  return peak;
}

}  // namespace stampede
