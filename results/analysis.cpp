#include "results/analysis.hpp"

#include <algorithm>
#include <utility>

#include "results/contrast.hpp"

namespace stampede {
namespace {

/// From the event's window to that of the next event. Events in one window share their span.
Windows span_of(const Recording& run, std::size_t event) {
  const auto window_of = [&](const EventRecord& e) {
    return std::min<std::size_t>(e.start / run.window, run.windows.size() - 1);
  };
  const std::size_t first = window_of(run.events[event]);
  for (std::size_t next = event + 1; next < run.events.size(); ++next) {
    if (run.events[next].is_judged && window_of(run.events[next]) > first)
      return {first, window_of(run.events[next])};
  }
  return {first, run.windows.size()};
}

void judge_event(Impact& impact, const EventRecord& event, Windows span, const Recording& run,
                 const Contrast& contrast, const std::vector<bool>& impaired, const Tolerances& tolerances) {
  std::size_t calm_from = span.last;
  while (calm_from > span.first && !impaired[calm_from - 1]) --calm_from;
  const Duration calm = run.start_of(span.last) - run.start_of(calm_from);
  if (calm_from == span.first) {
    impact.recovery = Duration{};
    impact.verdict = Verdict::healthy;
  } else if (calm >= tolerances.quiet) {
    impact.recovery = std::max(run.start_of(calm_from) - event.last_step, Duration{});
    impact.verdict = Verdict::recovered;
  } else if (span.last < run.windows.size()) {
    impact.verdict = Verdict::overlapped;
  } else {
    // One calm window at the very end may be luck; half of a quiet spell is not.
    const bool has_stopped =
        calm >= std::min(tolerances.quiet, run.start_of(span.last) - run.start_of(span.first)) / 2;
    impact.verdict = has_stopped || contrast.is_closing(span) ? Verdict::recovering : Verdict::degraded;
  }
}

/// The worst verdict, and among equals the slowest recovery. What an event did within the warm-up is left
/// out.
void sum_up(Analysis& analysis, const Recording& run) {
  std::optional<std::pair<Verdict, Duration>> worst;
  for (std::size_t i = 0; i < run.events.size(); ++i) {
    const Impact& impact = analysis.impacts[i];
    if (!impact.verdict || impact.verdict == Verdict::overlapped ||
        span_of(run, i).last <= run.skipped_windows)
      continue;
    const Duration recovery = impact.recovery.value_or(kNever);
    const bool is_over_unseen = impact.verdict == Verdict::recovered &&
                                run.events[i].last_step + recovery <= run.start_of(run.skipped_windows);
    worst = std::max(worst, std::optional(is_over_unseen ? std::pair(Verdict::healthy, Duration{})
                                                         : std::pair(*impact.verdict, recovery)));
  }
  if (!worst) return;
  analysis.verdict = worst->first;
  if (worst->second != kNever) analysis.recovery = worst->second;
}

}  // namespace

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

Analysis analyse(const Model& model, const JudgedRun& judged, const JudgedRun* control,
                 const Tolerances& tolerances) {
  const auto alone = [&](const JudgedRun& r) {
    return r.collapse ? *r.collapse : judge_alone(r.recording, tolerances);
  };
  const Recording& run = judged.recording;
  Analysis analysis{
      .impacts = std::vector<Impact>(run.events.size()), .verdict = alone(judged), .trouble = judged.trouble};
  std::optional<Contrast> contrast;
  if (control != nullptr) {
    contrast.emplace(model, run, control->recording, tolerances);
    analysis.impaired.resize(run.windows.size());
    analysis.control_verdict = alone(*control);
  }
  for (std::size_t i = 0; i < run.events.size(); ++i) {
    if (!run.events[i].is_judged) continue;
    const Windows span = span_of(run, i);
    Impact& impact = analysis.impacts[i];
    impact.hit_ratio_before = hit_ratio(
        sum_over(run, {span.first - std::min(span.first, windows_in(run, tolerances.quiet)), span.first}));
    impact.hit_ratio_min = least_hit_ratio(run, span);
    impact.db_peak_per_s = peak_db_rate(run, span);
    if (!contrast) continue;
    for (std::size_t window = span.first; window < span.last; ++window)
      analysis.impaired[window] = contrast->is_impaired(window, span);
    impact.db_peak_factor = contrast->peak_factor(span);
    impact.excess_db_queries = contrast->excess_queries(span);
    judge_event(impact, run.events[i], span, run, *contrast, analysis.impaired, tolerances);
    if (span.last == run.windows.size() && judged.collapse) impact.verdict = judged.collapse;
  }
  sum_up(analysis, run);
  return analysis;
}

}  // namespace stampede
