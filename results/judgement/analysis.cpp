#include "results/judgement/analysis.hpp"

#include <algorithm>

namespace stampede {
namespace {

/// Events that start in the same window share one span.
Windows span_of(const Recording& run, std::size_t event) {
  const auto window_of = [&](const EventRecord& e) {
    return std::min<std::size_t>(std::max(e.start, Time{}) / run.window, run.windows.size() - 1);
  };
  const std::size_t first = window_of(run.events[event]);
  for (std::size_t next = event + 1; next < run.events.size(); ++next) {
    if (run.events[next].is_judged && window_of(run.events[next]) > first)
      return {first, window_of(run.events[next])};
  }
  return {first, run.windows.size()};
}

Impact impact_over(Windows span, const Recording& run, const Recording* control, Duration quiet) {
  const Windows before{span.first - std::min(span.first, windows_in(run, quiet)), span.first};
  Impact impact{hit_ratio(sum_over(run, before)), least_hit_ratio(run, span), peak_db_rate(run, span)};
  if (control == nullptr) return impact;
  for (std::size_t i = span.first; i < span.last; ++i) {
    impact.db_peak_factor = std::max(
        impact.db_peak_factor,
        ratio(run.windows[i].counts(Count::db_queries), control->windows[i].counts(Count::db_queries)));
  }
  impact.excess_db_queries =
      sum_over(run, span)(Count::db_queries) - sum_over(*control, span)(Count::db_queries);
  return impact;
}

void mark_impaired_windows(const Recording& run, const Harm& harm, Time warmup, Analysis& analysis) {
  analysis.impaired.resize(run.windows.size());
  Duration total{};
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    const TimeStep& step = run.steps[i];
    if (!harm.is_impaired(i)) continue;
    if (step.start >= warmup) total += step.end - step.start;
    for (auto window = step.start / run.window; window * run.window < step.end; ++window)
      analysis.impaired[window] = true;
  }
  analysis.impaired_for = total;
}

}  // namespace

Analysis analyse(const Model& model, const JudgedRun& judged, const JudgedRun* control,
                 const Tolerances& tolerances) {
  const Recording& run = judged.recording;
  Analysis analysis{judged.ending, {}, std::vector<Impact>(run.events.size())};
  for (std::size_t i = 0; i < run.events.size(); ++i) {
    if (run.events[i].is_judged)
      analysis.impacts[i] =
          impact_over(span_of(run, i), run, control ? &control->recording : nullptr, tolerances.quiet);
  }
  if (run.steps.empty()) return analysis;

  const Subject subject{model, tolerances, run.steps, control ? &control->recording.steps : nullptr};
  const Harm harm = find_harm(subject);
  analysis.impairments = harm.impairments;
  if (control == nullptr) return analysis;

  analysis.control_verdict = control->ending.verdict;
  mark_impaired_windows(run, harm, model.warmup, analysis);
  const Incidents incidents = judge_incidents(subject, harm, judged.ending, run.events);
  analysis.recovery = incidents.recovery;
  for (std::size_t i = 0; i < run.events.size(); ++i) {
    analysis.impacts[i].verdict = incidents.events[i].verdict;
    analysis.impacts[i].recovery = incidents.events[i].recovery;
  }
  return analysis;
}

}  // namespace stampede
