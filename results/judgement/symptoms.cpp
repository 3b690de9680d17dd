#include "results/judgement/symptoms.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "results/judgement/measures.hpp"

namespace stampede {
namespace {

double quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto nth =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

/// Calls `weigh` with the counts of the run and of its control in each step.
template <class Weigh>
std::vector<Evidence> by_step(const Subject& subject, Scope scope, Weigh weigh) {
  std::vector<Evidence> evidence;
  evidence.reserve(subject.run.size());
  for (std::size_t i = 0; i < subject.run.size(); ++i) {
    evidence.push_back(weigh(counts_in(subject.run[i], scope),
                             subject.control ? counts_in((*subject.control)[i], scope) : StepCounts{}));
  }
  return evidence;
}

/// Without a control, failures are compared with the tolerated share itself.
std::vector<Evidence> failure_evidence(const Subject& subject, const Indicator& indicator) {
  return by_step(subject, indicator.scope, [&](const StepCounts& run, const StepCounts&) {
    const double failed =
        indicator.symptom == Symptom::throttling ? run.throttled : run.failed - run.throttled;
    const double tolerated = subject.tolerances.failed_rise * run.requests;
    return Evidence{failed - tolerated, failed, tolerated};
  });
}

/// A control in which nothing fails lets a handful of failures stand out. Its rate is estimated by Laplace's
/// rule of succession, which is never 0.
std::vector<Evidence> extra_failure_evidence(const Subject& subject, Scope scope) {
  const StepCounts whole = counts_in(*subject.control, {0, subject.control->size()}, scope);
  const double usual = (whole.failed + 1) / (whole.requests + 2);
  return by_step(subject, scope, [&](const StepCounts& run, const StepCounts& control) {
    const double theirs = ratio(control.failed, control.requests).value_or(0);
    return Evidence{run.failed - (theirs + subject.tolerances.failed_rise) * run.requests, run.failed,
                    std::max(theirs, usual) * run.requests};
  });
}

std::vector<Evidence> miss_evidence(const Subject& subject, Scope scope) {
  const Tolerances& tolerances = subject.tolerances;
  return by_step(subject, scope, [&](const StepCounts& run, const StepCounts& control) {
    if (control.reads == 0) return Evidence{};
    const double expected = control.misses() / control.reads * run.reads;
    const double tolerated = std::max(tolerances.miss_rise * expected, tolerances.miss_floor * run.reads);
    return Evidence{run.misses() - expected - tolerated, run.misses(), expected, run.misses() + expected};
  });
}

std::vector<Evidence> throughput_evidence(const Subject& subject, Scope scope) {
  return by_step(subject, scope, [&](const StepCounts& run, const StepCounts& control) {
    const double lost = control.completed - run.completed;
    return Evidence{lost - subject.tolerances.throughput_drop * control.completed, lost, 0,
                    run.completed + control.completed};
  });
}

/// Returns the standard deviation, in seconds, of the difference between two steps' mean latencies. Requests
/// that share a queue are slow together, so this is far more than independent requests would give. It is
/// estimated from a percentile, so that a cold start or a burst in the control does not inflate it.
double latency_scatter(const StepSeries& steps, Scope scope) {
  // This percentile is that of the absolute value of a standard normal variable.
  constexpr double kNinetiethPercentile = 1.645;
  std::vector<double> jumps;
  std::optional<double> last;
  for (const TimeStep& step : steps) {
    const StepCounts counts = counts_in(step, scope);
    const std::optional<double> mean = ratio(counts.latency, counts.completed);
    if (mean && last) jumps.push_back(std::abs(*mean - *last));
    if (mean) last = mean;
  }
  return quantile_of(std::move(jumps), 0.9) / kNinetiethPercentile;
}

/// The variance includes the squared latencies, so that fewer than five slow requests never count as harm,
/// however slow they are.
std::vector<Evidence> latency_evidence(const Subject& subject, Scope scope) {
  const Tolerances& tolerances = subject.tolerances;
  const double scatter = latency_scatter(*subject.control, scope);
  return by_step(subject, scope, [&](const StepCounts& run, const StepCounts& control) {
    // Latency counts only the requests that complete, which flatters a control that fails more of them.
    const double extra_failures =
        control.failed - ratio(run.failed, run.requests).value_or(0) * control.requests;
    if (control.completed == 0 || extra_failures > control.requests / 100) return Evidence{};
    const double expected = control.latency / control.completed * run.completed;
    const double tolerated = std::max((tolerances.latency_factor - 1) * expected,
                                      to_seconds(tolerances.latency_floor) * run.completed);
    return Evidence{run.latency - expected - tolerated, run.latency, expected,
                    std::pow(scatter * run.completed, 2) + run.latency_squares / 4};
  });
}

/// Returns the utilization around which a tier varies by chance. It is the tier's median, unless that
/// is itself saturated.
double usual_utilization(const Subject& subject, Tier tier) {
  std::vector<double> utilizations;
  for (const TimeStep& step : subject.run) {
    if (step.start >= subject.model.warmup) utilizations.push_back(step.tiers[tier].utilization);
  }
  const double median = quantile_of(std::move(utilizations), 0.5);
  return median >= kSaturated ? 0.5 : std::clamp(median, 0.5, 0.9);
}

/// The work that n Poisson arrivals with exponential service times bring has a relative variance of 2 / n.
std::vector<Evidence> saturation_evidence(const Subject& subject, Tier tier) {
  const double usual = usual_utilization(subject, tier);
  std::vector<Evidence> evidence;
  for (const TimeStep& step : subject.run) {
    const StepLoad& load = step.tiers[tier];
    const double length = seconds_of(step);
    evidence.push_back({(load.utilization - kSaturated) * length, load.utilization * length, usual * length,
                        std::pow(usual * length, 2) * 2 / std::max(load.offered, 1.0)});
  }
  return evidence;
}

std::vector<Evidence> backlog_evidence(const StepSeries& run) {
  std::vector<Evidence> evidence;
  for (std::size_t i = 0; i < run.size(); ++i)
    evidence.push_back({.excess = run[i].in_flight - (i > 0 ? run[i - 1].in_flight : 0)});
  return evidence;
}

/// Returns each workload's lowest mean latency, times its keys per read. By Little's law, each request a
/// second keeps at least this many operations in flight.
std::vector<double> least_residence(const Subject& subject) {
  std::vector<double> least;
  for (WorkloadId id = 0; id < count_of(subject.model.workloads); ++id) {
    std::optional<double> fastest;
    for (const TimeStep& step : subject.run) {
      if (const auto mean = ratio(step.workloads[id].latency, step.workloads[id].completed))
        fastest = std::min(fastest.value_or(*mean), *mean);
    }
    // If even those requests took most of the run, they were themselves part of a backlog.
    if (fastest > to_seconds(subject.run.back().end) / 2) fastest = seconds_of(subject.run.front());
    least.push_back(fastest.value_or(0) * subject.model.workloads[id].keys_per_read);
  }
  return least;
}

}  // namespace

std::vector<Indicator> indicators_of(const Subject& subject) {
  const Model& model = subject.model;
  std::vector<Indicator> indicators;
  for (const Tier tier : kTiers) {
    if (model.has(tier)) indicators.push_back({Symptom::saturation, {}, tier});
  }
  std::vector<Scope> scopes{Scope()};
  for (WorkloadId id = 0; model.workloads.size() > 1 && id < count_of(model.workloads); ++id)
    scopes.emplace_back(id);
  for (const Scope scope : scopes) {
    for (const Symptom symptom : {Symptom::failures, Symptom::throttling, Symptom::extra_failures,
                                  Symptom::misses, Symptom::latency}) {
      if (subject.control != nullptr || !needs_control(symptom)) indicators.push_back({symptom, scope});
    }
    const bool is_closed_loop = (scope || scopes.size() == 1) && model.workloads[scope.value_or(0)].closed;
    if (subject.control != nullptr && is_closed_loop) indicators.push_back({Symptom::throughput, scope});
  }
  return indicators;
}

std::vector<Evidence> evidence_for(const Subject& subject, const Indicator& indicator) {
  assert(!needs_control(indicator.symptom) ||
         (subject.control && subject.control->size() == subject.run.size()));
  switch (indicator.symptom) {
    case Symptom::backlog: return backlog_evidence(subject.run);
    case Symptom::saturation: return saturation_evidence(subject, indicator.tier);
    case Symptom::extra_failures: return extra_failure_evidence(subject, indicator.scope);
    case Symptom::throughput: return throughput_evidence(subject, indicator.scope);
    case Symptom::misses: return miss_evidence(subject, indicator.scope);
    case Symptom::latency: return latency_evidence(subject, indicator.scope);
    default: return failure_evidence(subject, indicator);
  }
}

std::vector<StepRange> backlogs_in(const Subject& subject) {
  constexpr double kByChance = 10;
  const std::vector<double> residence = least_residence(subject);
  const auto has_backlog = [&](const TimeStep& step) {
    double needed = 0;
    for (std::size_t id = 0; id < residence.size(); ++id)
      needed += step.workloads[id].requests / seconds_of(step) * residence[id];
    return step.in_flight > 2 * needed + kByChance;
  };
  std::vector<StepRange> backlogs;
  for (std::size_t i = 0; i < subject.run.size(); ++i) {
    if (!has_backlog(subject.run[i])) continue;
    if (backlogs.empty() || backlogs.back().last < i) backlogs.push_back({i, i});
    backlogs.back().last = i + 1;
  }
  return backlogs;
}

}  // namespace stampede
