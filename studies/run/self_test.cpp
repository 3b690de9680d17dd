#include "studies/run/self_test.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/wording.hpp"
#include "models/fluid/fluid_run.hpp"
#include "results/judgement/steps.hpp"
#include "results/text/verdict_text.hpp"
#include "studies/run/fluid_model.hpp"
#include "studies/run/hard_stretches.hpp"
#include "studies/run/stretches.hpp"

namespace stampede {
namespace {

/// A hard stretch, as the two engines see it.
struct TestedStretch : HardStretch {
  RunResult simulated;
  Summary expected;
  /// The simulation collapses where the fluid model has no such trouble.
  bool finds_collapse = false;
  /// Both are in trouble at its end, so only the fluid model says that the cluster gets out of it.
  bool is_open = false;

  Duration length() const { return until - from; }
  std::string flags() const {
    return fmt::format("--from {} --until {}", format_duration(from), format_duration(until));
  }
};

/// Retries are left out, so that a collapse in the fluid model cannot keep a run from being simulated.
double first_lookups(const Model& model, const FluidFigures& fluid) {
  double lookups = 0;
  for (const Moment& moment : fluid.moments)
    lookups += (lookups_of(model, moment) - moment.total.retries) * to_seconds(moment.end - moment.start);
  return lookups;
}

void compare_ends(const FluidFigures& fluid, TestedStretch& stretch) {
  const RunResult& part = stretch.simulated;
  if (!is_collapse(part.analysis.verdict)) return;
  const StepSeries& steps = part.run.steps;
  const StepCounts late = counts_in(steps, {steps.size() * 3 / 4, steps.size()}, {});
  const double failing = ratio(late.failed - late.throttled, late.requests).value_or(0);
  const auto is_in_trouble = [&](const Moment& moment) {
    return moment.wait >= kLeastBacklog || moment.failed_ratio() > std::max(failing / 2, 1e-4);
  };
  stretch.is_open = std::ranges::any_of(
      fluid.between(stretch.until - stretch.length() / 4, part.clock(part.analysis.followed_until)),
      is_in_trouble);
  stretch.finds_collapse = !stretch.is_open;
}

TestedStretch play_stretch(const Experiment& experiment, const RunResult& estimate, const HardStretch& hard,
                           const Progress& progress) {
  Stretch stretch = stretch_of(experiment.model(), estimate.run, hard.from, hard.until);
  stretch.hottest_expire_at = hard.hottest_expire_at;
  const Experiment part = experiment.during(std::move(stretch));
  TestedStretch tested{
      hard, part.simulate({.with_control = false, .jobs = 1, .records_nodes = false, .progress = progress})};
  const Recording excerpt = excerpt_of(*estimate.run.fluid, hard.from, hard.until, part.model().window);
  tested.expected = summarize(part.model(), excerpt, nullptr, {});
  part.complete(tested.expected, excerpt.workload_totals);
  compare_ends(*estimate.run.fluid, tested);
  return tested;
}

/// A collapse is costly to simulate, and most show early. So a long stretch is first tried in part.
TestedStretch test_stretch(const Experiment& experiment, const RunResult& estimate, const HardStretch& hard,
                           const Progress& progress) {
  constexpr Duration kLeastTrial = std::chrono::seconds(20);
  if (HardStretch trial = hard; (hard.until - hard.from) / 16 > kLeastTrial) {
    trial.until = hard.from + std::chrono::ceil<std::chrono::seconds>((hard.until - hard.from) / 16);
    if (TestedStretch tried = play_stretch(experiment, estimate, trial, {});
        tried.finds_collapse || tried.is_open)
      return tried;
  }
  return play_stretch(experiment, estimate, hard, progress);
}

/// Shares out the run's time among the stretches. A collapse lasts to the end, and the steady stretch, which
/// is the last, stands for whatever is left.
void share_out_time(const Model& model, std::vector<TestedStretch>& stretches) {
  std::ranges::stable_sort(stretches, std::greater<>(), &TestedStretch::finds_collapse);
  double left = to_seconds(model.duration - model.counted_from());
  for (TestedStretch& stretch : stretches) {
    const double length = to_seconds(stretch.length());
    const double wanted =
        stretch.repeats == 0
            ? left
            : (stretch.finds_collapse ? to_seconds(model.duration - stretch.from) : stretch.repeats * length);
    stretch.repeats = std::min(wanted, left) / length;
    left -= stretch.repeats * length;
  }
}

/// Returns the fluid model's figure, made worse by as much as the simulated stretches are worse than it
/// expected. Where it has no figure, the stretches give one.
std::optional<double> worse_figure(const std::string& name, const Summary& whole,
                                   std::span<const TestedStretch> stretches) {
  const MetricSpec& spec = metric_spec(name);
  const double sign = spec.is(kHigherIsBetter) ? -1 : 1;
  const std::optional<double> fluid = spec.is(kEstimated) ? whole.number(name) : std::nullopt;
  std::optional<double> figure = fluid;
  for (const TestedStretch& stretch : stretches) {
    const std::optional<double> simulated = stretch.simulated.summary.number(name);
    const std::optional<double> expected = stretch.expected.number(name);
    if (!simulated || (spec.is(kEstimated) && !(fluid && expected))) continue;
    const double excess = fluid ? sign * std::max(0.0, sign * (*simulated - *expected)) : *simulated;
    const double weight =
        ratio(stretch.expected.number("requests").value_or(0), whole.number("requests").value_or(0))
            .value_or(0);
    if (spec.is(kAddsUp) || spec.is(kIsMean)) {
      figure = figure.value_or(0) +
               excess * (spec.is(kIsMean) ? std::min(stretch.repeats * weight, 1.0) : stretch.repeats);
    } else {
      // A peak within less than a window overstates that of the window, by as much in either engine.
      const double peak = fluid ? sign * std::min(sign * *simulated, sign * (*fluid + excess)) : *simulated;
      figure = sign * std::max(sign * peak, sign * figure.value_or(peak));
    }
  }
  return figure && spec.is(kIsMean) ? std::clamp(*figure, 0.0, 1.0) : figure;
}

/// The requests and the reads are the scenario's own, and a count is its ratio's share of them.
void take_worse_figures(std::span<const TestedStretch> stretches, Summary& summary) {
  const Summary fluid = summary;
  for (const std::string& name : columns_of(fluid)) {
    const MetricSpec& spec = metric_spec(name);
    const bool is_traffic = spec.name == "requests" || spec.name == "reads";
    if (spec.unit != MetricUnit::verdict && !is_traffic)
      summary[name] = or_nothing(worse_figure(name, fluid, stretches));
  }
  const auto split = [&](std::string_view share, std::string_view part, std::string_view rest) {
    const double all = fluid.number(part).value_or(0) + fluid.number(rest).value_or(0);
    const double own = std::round(all * summary.number(share).value_or(0));
    summary[part] = own;
    summary[rest] = all - own;
  };
  split("failed_ratio", "failed", "completed");
  split("hit_ratio", "hits", "misses");
  summary["db_queries"] = std::round(summary.number("db_queries").value_or(0));
  summary["retries"] = std::round(summary.number("retries").value_or(0));
  Duration simulated{};
  for (const TestedStretch& stretch : stretches) simulated += stretch.length();
  summary["simulated_s"] = to_seconds(simulated);
}

/// Harm that a stretch does not outlast says nothing of the run's end, unless nothing ever changes.
Verdict verdict_of(const TestedStretch& stretch) {
  const Verdict own = stretch.simulated.analysis.verdict;
  const bool is_final =
      stretch.finds_collapse || (own == Verdict::degraded && !stretch.simulated.model.has_events());
  return is_final ? own : std::min(own, Verdict::recovered);
}

void take_worse_verdict(std::span<const TestedStretch> stretches, RunResult& result) {
  const TestedStretch& worst =
      *std::ranges::max_element(stretches, {}, [](const TestedStretch& one) { return verdict_of(one); });
  if (verdict_of(worst) <= result.analysis.verdict) return;
  result.summary["verdict"] = result.analysis.verdict = verdict_of(worst);
  const bool recovers = result.analysis.verdict == Verdict::recovered && result.control;
  result.summary["recovery_s"] =
      recovers ? MetricValue(to_seconds(worst.simulated.analysis.outlook.impaired_until)) : MetricValue();
  const std::string cause = worst.hottest_expire_at < kNever ? fmt::format("If the hottest keys expire at {}",
                                                                           seconds(worst.hottest_expire_at))
                                                             : fmt::format("With `run {}`", worst.flags());
  result.warnings.push_back(fmt::format("The simulation is worse than the fluid model. {}, it is {}: {}",
                                        cause, name_of(worst.simulated.analysis.verdict),
                                        explain_verdict(worst.simulated)));
}

/// A roll that stops in the simulation is stopped, whatever the fluid model says.
void take_stops(const TestedStretch& stretch, RunResult& result) {
  for (const EventRecord& simulated : stretch.simulated.run.events) {
    const auto own = std::ranges::find(result.run.events, simulated.name, &EventRecord::name);
    if (!simulated.stopped_at || own == result.run.events.end() || own->stopped_at) continue;
    own->stopped_at = stretch.simulated.clock(simulated.stopped_at);
    result.warnings.push_back(
        fmt::format("With `run {}`, the event {} is stopped.", stretch.flags(), in_quotes(simulated.name)));
  }
}

/// A gate that stays shut in the simulation, long after it opened in the fluid model, may never open.
void take_stalls(const TestedStretch& stretch, RunResult& result) {
  const Duration patience = std::max<Duration>(2 * kReadingSpan, stretch.length() / 2);
  const std::vector<EventRecord>& simulated = stretch.simulated.run.events;
  for (EventRecord& own : result.run.events) {
    const auto event = std::ranges::find(result.model.events, own.name, &EventOptions::name);
    const auto next = std::ranges::lower_bound(own.batches, stretch.from);
    if (event == result.model.events.end() || event->when.empty() || next == own.batches.end()) continue;
    const auto twin = std::ranges::find(simulated, own.name, &EventRecord::name);
    const auto taken = twin == simulated.end() ? 0 : std::ssize(twin->batches);
    if (taken >= std::ssize(own.batches) || taken < next - own.batches.begin()) continue;
    const Time due = own.batches[static_cast<std::size_t>(taken)];
    if (due + patience > stretch.until || (taken > 0 && stretch.from + twin->last_step >= due)) continue;
    own.end.reset();
    result.warnings.push_back(fmt::format("With `run {}`, the event {} still waits for its `when`.",
                                          stretch.flags(), in_quotes(own.name)));
  }
}

/// Where the simulation could not follow the trouble to its end, the recovery has to survive slower nodes.
void check_margin(const Experiment& experiment, const TestedStretch& open, RunResult& result) {
  const RunResult slower = experiment.flow({.with_control = false, .jobs = 1}, 1 - kTippingMargin);
  if (!is_collapse(slower.analysis.verdict)) return;
  result.summary["verdict"] = result.analysis.verdict = slower.analysis.verdict;
  result.summary["recovery_s"] = {};
  for (const char* name : {"failed", "completed", "failed_ratio"})
    result.summary[name] = slower.summary[name];
  result.doubt = fmt::format(
      "the cluster is still in trouble at {}, which is as far as an estimate can simulate, and with nodes {} "
      "slower it "
      "would not recover. To find out, use `stampede run --from {}`",
      seconds(open.simulated.clock(open.simulated.analysis.followed_until)), rough_percent(kTippingMargin),
      format_duration(open.from));
  result.warnings.push_back(fmt::format("This is counted as a collapse, because {}.", result.doubt));
}

[[noreturn]] void refuse_estimate(std::span<const std::string> lacks, const HardStretch& hardest) {
  throw InputError(
      fmt::format("the run is too large for an estimate to simulate, and the fluid model lacks {}; simulate "
                  "the stretches that "
                  "matter, as with `stampede run --from {} --until {}`",
                  fmt::join(lacks, ", "), format_duration(hardest.from), format_duration(hardest.until)));
}

}  // namespace

/// A closed loop is taken to be as fast as it can be.
double most_lookups(const Model& model) {
  double lookups = 0;
  for (const WorkloadOptions& workload : model.workloads) {
    const double rate = workload.highest_rate(model.least_latency());
    lookups +=
        rate * workload.keys_per_read * to_seconds(std::min(workload.until, model.duration) - workload.from);
  }
  return lookups;
}

/// A trace has to be read to its end in any case, which is most of the work of simulating it.
RunResult tested_estimate(const Experiment& experiment, const RunOptions& options, double budget) {
  const Model& model = experiment.model();
  if (model.has_trace() || most_lookups(model) <= budget) return experiment.simulate(options);
  RunOptions quiet = options;
  quiet.progress = {};
  RunResult result = experiment.flow(quiet);
  if (first_lookups(model, *result.run.fluid) <= budget) return experiment.simulate(options);
  const std::vector<HardStretch> hard = hard_stretches(model, result.run, budget);
  if (const std::vector<std::string> lacks = lacks_of_fluid(model); !lacks.empty())
    refuse_estimate(lacks, hard.front());

  std::vector<TestedStretch> stretches(hard.size());
  parallel_for(hard.size(), options.jobs, options.progress, [&](std::size_t i, const Progress& report) {
    stretches[i] = test_stretch(experiment, result, hard[i], report);
  });
  share_out_time(model, stretches);
  take_worse_figures(stretches, result.summary);
  take_worse_verdict(stretches, result);
  for (const TestedStretch& stretch : stretches) {
    take_stops(stretch, result);
    take_stalls(stretch, result);
  }
  const auto open = std::ranges::find(stretches, true, &TestedStretch::is_open);
  if (open != stretches.end() && !is_collapse(result.analysis.verdict))
    check_margin(experiment, *open, result);
  return result;
}

}  // namespace stampede
