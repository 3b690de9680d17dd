#include "results/contrast.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {

Contrast::Contrast(const Model& model, const Recording& run, const Recording& control,
                   const Tolerances& tolerances)
    : model_(model), run_(run), control_(control), tolerances_(tolerances) {
  for (std::size_t i = 0; i < run.windows.size(); ++i) {
    run_misses_.push_back(run_misses_.back() + run.windows[i].counts.misses());
    control_misses_.push_back(control_misses_.back() + control.windows[i].counts.misses());
  }
}

bool Contrast::is_impaired(std::size_t window, Windows span) const {
  return misses_more(window, span) || fails_more(window) || is_slower(window) || completes_fewer(window);
}

std::pair<double, double> Contrast::misses(Windows windows) const {
  return {run_misses_[windows.last] - run_misses_[windows.first],
          control_misses_[windows.last] - control_misses_[windows.first]};
}

/// The stretch over which noise is judged stays inside the span, so that the next storm does not vouch for
/// this one's noise.
bool Contrast::misses_more(std::size_t window, Windows span) const {
  const auto ours = hit_ratio(run_.windows[window].counts);
  const auto theirs = hit_ratio(control_.windows[window].counts);
  if (!ours || !theirs) return false;
  if (*theirs - *ours <= std::max(tolerances_.miss_rise * (1 - *theirs), tolerances_.miss_floor))
    return false;
  const auto [run, control] =
      misses({window, std::min(window + windows_in(run_, tolerances_.quiet), span.last)});
  return run - control >
         std::max(tolerances_.miss_rise * control, tolerances_.noise * std::sqrt(run + control));
}

bool Contrast::fails_more(std::size_t window) const {
  return failed_ratio(run_.windows[window].counts).value_or(0) -
             failed_ratio(control_.windows[window].counts).value_or(0) >
         tolerances_.failed_rise;
}

bool Contrast::is_slower(std::size_t window) const {
  const auto& ours = run_.windows[window].latency;
  const auto& theirs = control_.windows[window].latency;
  return ours && theirs && ours->mean_ms > tolerances_.latency_factor * theirs->mean_ms &&
         ours->mean_ms - theirs->mean_ms > to_millis(tolerances_.latency_floor);
}

bool Contrast::completes_fewer(std::size_t window) const {
  double ours = 0;
  double theirs = 0;
  for (std::size_t id = 0; id < model_.workloads.size(); ++id) {
    if (!model_.workloads[id].closed) continue;
    ours += run_.outcomes(window, static_cast<WorkloadId>(id)).counts(Count::completed);
    theirs += control_.outcomes(window, static_cast<WorkloadId>(id)).counts(Count::completed);
  }
  return ours < (1 - tolerances_.throughput_drop) * theirs;
}

bool Contrast::is_closing(Windows span) const {
  const std::size_t length =
      std::max(std::min(windows_in(run_, tolerances_.quiet), span.size() / 2), span.size() / 4);
  if (length == 0) return true;  // one window cannot show that anything has settled
  const Windows late{span.last - length, span.last};
  const Windows early{late.first - length, late.first};
  // Most of the control's misses are the run's too and cancel out, so noise is judged from the gap itself: by
  // how it jumps from window to window, and no less than if the excess misses were Poisson.
  double fall = 0;
  double jumps = 0;
  double excess = 0;
  for (std::size_t i = early.first; i < late.last; ++i) {
    fall += i < late.first ? miss_gap(i) : -miss_gap(i);
    excess += std::abs(miss_gap(i));
    if (i > early.first && i != late.first) jumps += std::pow(miss_gap(i) - miss_gap(i - 1), 2) / 2;
  }
  constexpr double kOneInAHundred = 2.33;  // standard deviations, one-sided
  return fall > kOneInAHundred * std::sqrt(std::max(jumps, excess)) || is_draining(late);
}

/// The excess misses of a window, as if it had its full length.
double Contrast::miss_gap(std::size_t window) const {
  const auto [run, control] = misses({window, window + 1});
  return (run - control) * to_seconds(run_.window) / to_seconds(run_.length_of(window));
}

bool Contrast::is_draining(Windows windows) const {
  return std::ranges::any_of(kTiers, [&](Tier tier) {
    const auto backlog = [&](std::size_t window) {
      return static_cast<double>(run_.windows[window].tiers[tier].backlog);
    };
    double arrivals = 0;
    for (std::size_t i = windows.first; i < windows.last; ++i)
      arrivals += static_cast<double>(run_.windows[i].tiers[tier].most_offered);
    return backlog(windows.first - 1) - backlog(windows.last - 1) > 3 * std::sqrt(arrivals) + 1;
  });
}

double Contrast::excess_queries(Windows span) const {
  return sum_over(run_, span)(Count::db_queries) - sum_over(control_, span)(Count::db_queries);
}

std::optional<double> Contrast::peak_factor(Windows span) const {
  std::optional<double> peak;
  for (std::size_t i = span.first; i < span.last; ++i) {
    peak = std::max(peak, ratio(run_.windows[i].counts(Count::db_queries),
                                control_.windows[i].counts(Count::db_queries)));
  }
  return peak;
}

}  // namespace stampede
