#include "results/judgement/ending.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/options/stretch.hpp"
#include "results/judgement/measures.hpp"

namespace stampede {
namespace {

/// A warm start is watched for this many steps before it is first judged.
constexpr std::int64_t kWarmStartSteps = 20;

/// Returns the share of the scope's requests that failed in the last half of the series, not
/// counting throttled ones.
std::optional<double> late_failures(const StepSeries& steps, Scope scope) {
  const StepCounts counts = counts_in(steps, {steps.size() / 2, steps.size()}, scope);
  return ratio(counts.failed - counts.throttled, counts.requests);
}

/// The series of a run and of its control, as far as each has been simulated.
struct Followed {
  StepSeries run;
  StepSeries control;
};

/// Follows the run until its outlook is clear. While the run is impaired even when judged alone, its control
/// has nothing to add, and is not simulated.
void run_on(const Subject& recorded, const FurtherRuns& further, Followed& followed, Ending& ending) {
  const Time limit = run_on_limit(recorded.run);
  do {
    ending.followed_until = std::min(next_check(recorded.model.step, ending.followed_until), limit);
    RunSoFar run = further.run(ending.followed_until);
    followed.run = std::move(run.steps);
    Subject subject{recorded.model, recorded.tolerances, followed.run};
    ending.outlook = outlook_of(subject, run.last_change);
    const bool is_last_check = ending.followed_until == limit;
    if (recorded.control != nullptr &&
        ending.outlook.prospect <= (is_last_check ? Prospect::improving : Prospect::healed)) {
      followed.control = further.control(ending.followed_until).steps;
      if (followed.control.size() == followed.run.size()) subject.control = &followed.control;
      ending.outlook = outlook_of(subject, run.last_change);
    }
    ending.are_events_over = run.last_change.has_value();
  } while (!(ending.outlook.is_clear && ending.are_events_over) && ending.followed_until < limit);
  ending.basis = ending.outlook.is_clear ? Basis::running_on : Basis::limit;
}

/// What follows a stretch was not asked for. So it ends on time if it is only missing more or answering
/// slower.
bool ends_as_asked(const Subject& recorded, const Outlook& outlook) {
  const auto& stretch = recorded.model.stretch;
  const auto is_mild = [](const Impairment& i) {
    return i.episode.is_over || i.indicator.symptom >= Symptom::misses;
  };
  return stretch && stretch->until < stretch->whole.duration && outlook.prospect < Prospect::collapsed &&
         std::ranges::all_of(find_harm(recorded).impairments, is_mild);
}

/// Returns whether a tier is so busy that, allowing for this many standard deviations of noise, it may have
/// more work than it can do. A slight overload can look healthy for a while.
bool may_lack_capacity(const StepSeries& steps, double deviations) {
  return std::ranges::any_of(kTiers, [&](Tier tier) {
    double busy_seconds = 0;
    double offered = 0;
    for (const TimeStep& step : steps) {
      busy_seconds += step.tiers[tier].utilization * seconds_of(step);
      offered += step.tiers[tier].offered;
    }
    return offered > 0 &&
           busy_seconds * (1 + deviations * std::sqrt(2 / offered)) >= to_seconds(steps.back().end);
  });
}

/// Returns whether a warm start must be watched for longer. A cluster with very little spare capacity
/// collapses by chance if it is watched for long enough, which does not make it overloaded. So after a while,
/// weaker evidence of spare capacity is enough.
bool is_in_doubt(const StepSeries& warm, const Outlook& outlook, const Tolerances& tolerances) {
  constexpr double kWeakEvidence = 1.5;
  if (outlook.prospect == Prospect::collapsed || !may_lack_capacity(warm, tolerances.noise))
    return !outlook.is_clear;
  return std::ssize(warm) < 3 * kWarmStartSteps || may_lack_capacity(warm, kWeakEvidence);
}

/// A short warm start may have too few failures to stand out from chance, so their share is checked as well.
/// Harm that keeps returning is given time to return.
bool carries_load_when_warm(const Subject& recorded, const FurtherRuns& further, const Outlook& collapse) {
  const Indicator cause = collapse.cause.value_or(Indicator{});
  Model model = recorded.model;
  model.warmup = Duration{};
  const Time limit = run_on_limit(recorded.run);
  const std::int64_t steps = kWarmStartSteps + 2 * collapse.period.value_or(Duration{}) / model.step;
  for (Time until = std::min(steps * model.step, limit);;
       until = std::min(next_check(model.step, until), limit)) {
    const StepSeries warm = further.warm_start(until).steps;
    const Outlook outlook = outlook_of({model, recorded.tolerances, warm}, Time{});
    if (is_in_doubt(warm, outlook, recorded.tolerances) && further.run && until < limit) continue;
    if (outlook.prospect == Prospect::collapsed) return false;
    const double bound =
        std::max(recorded.tolerances.failed_rise, late_failures(recorded.run, cause.scope).value_or(0) / 10);
    return cause.symptom != Symptom::failures || late_failures(warm, cause.scope).value_or(1) <= bound;
  }
}

StepSeries last_steps(const StepSeries& steps, std::size_t count) {
  return {steps.end() - static_cast<std::ptrdiff_t>(count), steps.end()};
}

/// Returns the evidence that one series ends with more misses than another, over their last steps.
Evidence extra_misses(const Subject& recorded, const StepSeries& steps, const StepSeries& baseline,
                      Scope scope) {
  const std::size_t count =
      std::min<std::size_t>(kWarmStartSteps, std::min(steps.size(), baseline.size()) / 2);
  // The steps are pooled, as a quiet one says little about the miss ratio.
  const auto pooled = [&](const StepSeries& series) {
    return StepSeries{{.workloads = {counts_in(series, {series.size() - count, series.size()}, scope)}}};
  };
  const StepSeries theirs = pooled(baseline);
  return evidence_for({recorded.model, recorded.tolerances, pooled(steps), &theirs}, {Symptom::misses})
      .front();
}

/// A refill can be too slow for any trend to show. But a warm start is where it leads, so a run is still
/// refilling if it has more misses than its control, and the same cluster is unharmed when warm.
bool is_refilling(const Subject& recorded, const FurtherRuns& further, const Followed& followed,
                  const Outlook& outlook) {
  const Scope scope = outlook.cause.value_or(Indicator{}).scope;
  if (outlook.period || extra_misses(recorded, followed.run, followed.control, scope).excess <= 0)
    return false;
  const StepSeries warm =
      further.warm_start(std::min(kWarmStartSteps * recorded.model.step, followed.run.back().end)).steps;
  if (extra_misses(recorded, followed.run, warm, scope).significance() <= recorded.tolerances.noise)
    return false;
  // The warm start must be well within the tolerance, so that a level close to it is left to the trend.
  const Evidence lasting = extra_misses(recorded, warm, followed.control, scope);
  if (lasting.excess + (lasting.observed - lasting.expected) > 0) return false;
  const std::size_t count = std::min(warm.size(), followed.control.size()) / 2;
  const StepSeries control = last_steps(followed.control, count);
  return find_harm({recorded.model, recorded.tolerances, last_steps(warm, count), &control})
      .impairments.empty();
}

Verdict verdict_of(const Subject& recorded, const FurtherRuns& further, const Outlook& outlook) {
  switch (outlook.prospect) {
    case Prospect::healed:
      if (outlook.impaired_until <= recorded.model.warmup) return Verdict::healthy;
      return outlook.impaired_until + recorded.tolerances.quiet <= recorded.run.back().end
                 ? Verdict::recovered
                 : Verdict::recovering;
    case Prospect::improving: return Verdict::recovering;
    case Prospect::settled: return Verdict::degraded;
    default:
      return carries_load_when_warm(recorded, further, outlook) ? Verdict::metastable : Verdict::overloaded;
  }
}

}  // namespace

Time next_check(Duration step, Time last) { return (last + std::max(5 * step, last / 8)) / step * step; }

/// A run may go on for three times its own length. A light one, for which that is cheap, may go on for as
/// long as a million requests take, up to five minutes.
Time run_on_limit(const StepSeries& recorded) {
  constexpr double kCheapRequests = 1e6;
  const Time end = recorded.back().end;
  const StepRange late{recorded.size() / 2, recorded.size()};
  const double rate =
      std::max(counts_in(recorded, late, {}).requests, 1.0) / to_seconds(length_of(recorded, late));
  const auto cheap =
      std::chrono::floor<std::chrono::seconds>(from_seconds(std::min(kCheapRequests / rate, 300.0)));
  return std::max(end, std::min<Time>(end + std::max<Duration>(3 * end, cheap), kLongestTime));
}

Ending judge_ending(const Subject& recorded, std::optional<Time> last_change, const FurtherRuns& further) {
  Ending ending{.outlook = outlook_of(recorded, last_change),
                .followed_until = recorded.run.back().end,
                .are_events_over = last_change.has_value()};
  Followed followed{recorded.run, recorded.control != nullptr ? *recorded.control : StepSeries{}};
  if (!ending.outlook.is_clear) {
    ending.basis = Basis::trend;
    if (further.run && !ends_as_asked(recorded, ending.outlook)) run_on(recorded, further, followed, ending);
  }
  if (ending.outlook.prospect == Prospect::settled &&
      is_refilling(recorded, further, followed, ending.outlook))
    ending.outlook.prospect = Prospect::improving;
  ending.verdict = verdict_of(recorded, further, ending.outlook);
  return ending;
}

}  // namespace stampede
