#include "results/health.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {
namespace {

bool is_strained(const TierSample& tier) { return tier.utilization >= kSaturated || tier.is_blocked; }

/// By how much the tier's backlog changed in that window.
double growth_in(const Recording& run, Tier tier, std::size_t window) {
  const auto backlog = [&](std::size_t i) { return static_cast<double>(run.windows[i].tiers[tier].backlog); };
  return backlog(window) - (window > 0 ? backlog(window - 1) : 0);
}

/// +1 if the tier's backlog is growing at the end of the run, -1 if it is draining, 0 if it only wanders.
///
/// A queue that is stable wanders by about the square root of its arrivals, so a change has to pass three
/// times that. Even traffic wanders less, and there five times the scatter that it shows will do. Only a
/// stretch in which the tier stayed under strain counts, and the shortest that shows a change decides.
int backlog_trend(const Recording& run, Tier tier, std::size_t shortest) {
  constexpr double kFewestForScatter = 10;
  const auto sample = [&](std::size_t window) { return run.windows[window].tiers[tier]; };
  const std::size_t last = run.windows.size() - 1;
  double arrivals = 0;
  double growth = 0;
  double squares = 0;
  for (std::size_t length = 1, next_look = shortest; length <= std::max<std::size_t>(last, 1); ++length) {
    const std::size_t window = last + 1 - length;
    if (!is_strained(sample(window))) break;
    arrivals += static_cast<double>(sample(window).offered_to_backlog);
    growth += growth_in(run, tier, window);
    squares += std::pow(growth_in(run, tier, window), 2);
    const bool is_longest = length >= last || !is_strained(sample(window - 1));
    if (length < next_look && !is_longest) continue;
    next_look *= 2;
    const auto count = static_cast<double>(length);
    double noise = 3 * std::sqrt(arrivals);
    if (count >= kFewestForScatter)
      noise = std::min(noise, 5 * std::sqrt(std::max(squares - growth * growth / count, 0.0)));
    if (std::abs(growth) > noise + 1) return growth > 0 ? 1 : -1;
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

/// Whether the failures of the last `stretch` windows are over: its later half has none to speak of, or they
/// were one spell out of a clear sky, and the last window is calm.
bool have_failures_stopped(const Recording& run, std::size_t stretch, const Tolerances& tolerances) {
  const std::size_t count = run.windows.size();
  const Counts later_half = sum_over(run, {count - (stretch + 1) / 2, count});
  if (later_half(Count::requests) > 0 && !fails(later_half, tolerances)) return true;
  std::size_t end = count;
  while (end > 0 && !is_troubled(run.windows[end - 1], tolerances)) --end;
  std::size_t start = end;
  while (start > 0 && fails(run.windows[start - 1].counts, tolerances)) --start;
  if (start == end || fails(sum_over(run, {start - std::min(start, stretch), start}), tolerances))
    return false;
  constexpr double kNoLuck = 10;  // failures that the calm would have had, if the spell went on
  return failed_ratio(sum_over(run, {start, end})).value_or(0) *
             sum_over(run, {end, count})(Count::requests) >=
         kNoLuck;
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

/// The end is the last quiet spell, or half of a shorter run.
std::optional<Trouble> trouble_at_end(const Recording& run, const Tolerances& tolerances) {
  const std::size_t count = run.windows.size();
  const std::size_t stretch = std::min(windows_in(run, tolerances.quiet), (count + 1) / 2);
  const Counts end = sum_over(run, {count - stretch, count});
  if (fails(end, tolerances) && !have_failures_stopped(run, stretch, tolerances))
    return Failures{failed_ratio(end).value_or(0), run.duration - run.start_of(count - stretch)};
  for (const Tier tier : kTiers) {
    if (backlog_trend(run, tier, stretch) > 0) return Backlog{tier, run.windows.back().tiers[tier].backlog};
  }
  return std::nullopt;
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
