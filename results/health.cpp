#include "results/health.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {
namespace {

/// +1 if the tier's backlog is growing at the end of the run, -1 if it is draining, 0 if it only wanders.
///
/// A queue that is stable wanders by about the square root of its arrivals. So a change has to pass three
/// times that, over a stretch in which the tier stayed saturated. The shortest stretch that shows one
/// decides.
int backlog_trend(const Recording& run, Tier tier, std::size_t shortest) {
  const auto sample = [&](std::size_t window) { return run.windows[window].tiers[tier]; };
  const std::size_t last = run.windows.size() - 1;
  const auto backlog = static_cast<double>(sample(last).backlog);
  double arrivals = 0;
  for (std::size_t length = 1, next_look = shortest; length <= std::max<std::size_t>(last, 1); ++length) {
    if (sample(last + 1 - length).utilization < kSaturated) break;
    arrivals += static_cast<double>(sample(last + 1 - length).offered_to_backlog);
    const bool is_longest = length >= last || sample(last - length).utilization < kSaturated;
    if (length < next_look && !is_longest) continue;
    next_look *= 2;
    const double growth = backlog - (length > last ? 0 : static_cast<double>(sample(last - length).backlog));
    if (std::abs(growth) > 3 * std::sqrt(arrivals) + 1) return growth > 0 ? 1 : -1;
  }
  return 0;
}

bool fails(const Counts& counts, const Tolerances& tolerances) {
  return counts(Count::failed) > 0 && failed_ratio(counts) >= tolerances.failed_rise;
}

bool is_troubled(const Window& window, const Tolerances& tolerances) {
  const auto is_saturated = [&](Tier tier) { return window.tiers[tier].utilization >= kSaturated; };
  return fails(window.counts, tolerances) || std::ranges::any_of(kTiers, is_saturated);
}

}  // namespace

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

/// The end is the last quiet spell, or half of a shorter run. Failures that stop within it are over if its
/// later half has none to speak of.
bool ends_healthy(const Recording& run, const Tolerances& tolerances) {
  const std::size_t count = run.windows.size();
  const std::size_t stretch = std::min(windows_in(run, tolerances.quiet), (count + 1) / 2);
  const Counts later_half = sum_over(run, {count - (stretch + 1) / 2, count});
  const bool has_stopped = later_half(Count::requests) > 0 && !fails(later_half, tolerances);
  if (fails(sum_over(run, {count - stretch, count}), tolerances) && !has_stopped) return false;
  return std::ranges::none_of(kTiers, [&](Tier tier) { return backlog_trend(run, tier, stretch) > 0; });
}

Verdict judge_alone(const Recording& run, const Tolerances& tolerances) {
  const Windows windows = measured(run);
  std::size_t calm_from = windows.last;
  while (calm_from > windows.first && !is_troubled(run.windows[calm_from - 1], tolerances)) --calm_from;
  if (calm_from == windows.first) return Verdict::healthy;
  if (calm_from < windows.last) {
    return run.duration - run.start_of(calm_from) >= tolerances.quiet ? Verdict::recovered
                                                                      : Verdict::recovering;
  }
  const auto is_draining = [&](Tier tier) {
    return backlog_trend(run, tier, windows_in(run, tolerances.quiet)) < 0;
  };
  return std::ranges::any_of(kTiers, is_draining) ? Verdict::recovering : Verdict::degraded;
}

}  // namespace stampede
