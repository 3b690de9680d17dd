#include "studies/run/experiment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "models/dry_run.hpp"
#include "results/summary/event_span.hpp"
#include "results/summary/outcomes.hpp"
#include "studies/run/cases.hpp"
#include "studies/run/cold_replay.hpp"
#include "studies/run/control.hpp"
#include "studies/run/estimated_ending.hpp"
#include "studies/run/running_on.hpp"

namespace stampede {
namespace {

/// This is thrown inside the control's thread when the run itself has failed.
struct ControlCancelled : std::exception {};

Ending ending_of(const Experiment& experiment, const RunSetup& setup, const Recording& run,
                 const Recording* control) {
  if (run.total.counts(Count::requests) >= kRequestsOfLargeRun) {
    if (const auto estimated = estimate_ending(experiment, run, control)) return *estimated;
  }
  return judge_run(setup, experiment.scenario().tolerances, run, control);
}

}  // namespace

Experiment::Experiment(Scenario scenario)
    : scenario_(std::move(scenario)), key_sample_(model().workloads, model().seed, model().duration) {
  blaming(scenario_.origin, [&] {
    settle_duration();
    date_takeovers(scenario_.model);
    scenario_.model.step = judgement_step(model().duration, scenario_.tolerances);
    cluster_state_ = initial_state(model(), key_sample_);
    cases_ = case_names(model(), key_sample_, cluster_state_);
    if (!cases_.empty()) aim_at_case(cases_.front(), scenario_.model);
    if (!model().events.empty()) state_at(kNever);
    check_cases();
  });
}

/// A dry run of every case of a large tier would take as long as some runs do, so a fault in a later case is
/// found only when its turn comes.
void Experiment::check_cases() const {
  constexpr std::size_t kMostChecked = 32;
  Model aimed = model();
  for (std::size_t i = 1; i < std::min(cases_.size(), kMostChecked); ++i) {
    aim_at_case(cases_[i], aimed);
    dry_run(aimed, key_sample_, cluster_state_, kNever);
  }
}

Experiment Experiment::with_case(std::size_t index) const {
  Scenario one = scenario_;
  aim_at_case(cases_.at(index), one.model);
  for (EventOptions& event : one.model.events) event.nodes.each = ForEach::none;
  return Experiment(std::move(one));
}

std::optional<double> Experiment::cost() const {
  std::optional<double> total;
  for (const Tier tier : kTiers) {
    const std::optional<double> price = model().has(tier) ? model().tier(tier).price : std::nullopt;
    if (price)
      total = total.value_or(0) +
              *price * static_cast<double>(std::ranges::count(cluster_state_.nodes, tier, &NodeState::tier));
  }
  return total;
}

void Experiment::complete(Summary& summary, const std::vector<Outcomes>& totals) const {
  const auto as_metric = [](std::optional<double> value) {
    return value ? MetricValue(*value) : MetricValue();
  };
  if (const auto row = std::ranges::find(summary.metrics, "cost", &Metric::name);
      row != summary.metrics.end())
    row->value = as_metric(cost());
  for (std::size_t id = 0; id < totals.size(); ++id) {
    const auto values = outcome_values(totals[id]);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::string name = workload_metric(model().workloads[id].name, kOutcomeNames[i]);
      if (std::ranges::count(scenario_.expectations, name, &Expectation::metric) > 0)
        summary.of_workloads[std::move(name)] = as_metric(values[i]);
    }
  }
}

/// A run with a control must know its length beforehand, as the two have to end together. A higher `load`
/// brings a trace to its end sooner, and the idle time after that must not pass for a recovery.
void Experiment::settle_duration() {
  Model& model = scenario_.model;
  const bool is_hurried =
      scenario_.load > 1 &&
      std::ranges::all_of(model.workloads, [](const WorkloadOptions& w) { return w.trace.has_value(); });
  if (model.duration != kNever ? !is_hurried : !model.has_events() && model.warmup == Duration{}) return;
  model.duration = std::min(model.duration, end_after(key_sample_.last_record(), model.window));
  const std::string end = fmt::format("the trace ends at {}", format_duration(model.duration));
  if (model.counted_from() >= model.duration)
    throw InputError(fmt::format("{}, so nothing is left after `warmup`", end));
  for (const EventOptions& event : model.events) {
    if (event.after || event.at < model.duration) continue;
    throw InputError(event.origin,
                     fmt::format("{}, before this event at {}", end, format_duration(event.at)));
  }
}

ClusterState Experiment::state_at(Time time) const {
  return dry_run(model(), key_sample_, cluster_state_, time).final_state;
}

JudgedRun Experiment::run_control(const Progress& progress) const {
  const Model control = without_events(model());
  const RunSetup setup{control, key_sample_, cluster_state_, false, progress};
  JudgedRun judged{simulate(setup)};
  judged.ending = judge_run(setup, scenario_.tolerances, judged.recording, nullptr);
  check_start(setup, judged);
  return judged;
}

void Experiment::check_start(const RunSetup& setup, const JudgedRun& without_events) const {
  if (const std::optional<Origin>& origin = scenario_.unchosen_cold_start)
    blaming(*origin, [&] { check_cold_start(setup, scenario_.tolerances, without_events); });
}

RunResult Experiment::run(const RunOptions& options) const {
  SharedControl own;
  SharedControl& control = options.control != nullptr ? *options.control : own;
  if (cases_.empty()) return run_once(options, control);
  auto [worst, cases] = worst_of_cases<RunResult>(
      *this, options.jobs, options.progress, [&](const Experiment& one, const Progress& report) {
        RunResult result = one.run_once({options.with_control, 1, options.records_nodes, report}, control);
        CaseResult outcome{"", result.summary, result.unfinished()};
        return std::pair(std::move(result), std::move(outcome));
      });
  if (const auto warning = warning_on(cases, scenario_.expectations)) worst.warnings.push_back(*warning);
  worst.cases = std::move(cases);
  return std::move(worst);
}

RunResult Experiment::run_once(const RunOptions& options, SharedControl& shared) const {
  std::atomic<bool> is_cancelled = false;
  std::future<const JudgedRun*> pending;
  if (options.with_control && model().has_events()) {
    // On its own thread, the control only checks whether to stop. If it runs after the main run, it also
    // calls the caller's `progress`, which may cancel it.
    const bool in_parallel = options.jobs > 1;
    const Progress progress = [&, in_parallel](double) {
      if (is_cancelled) throw ControlCancelled();
      if (!in_parallel && options.progress) options.progress(1);
    };
    pending =
        std::async(in_parallel ? std::launch::async | std::launch::deferred : std::launch::deferred,
                   [this, &shared, progress] { return &shared.get([&] { return run_control(progress); }); });
  }
  const RunSetup setup{model(), key_sample_, cluster_state_, options.records_nodes, options.progress};
  JudgedRun judged;
  try {
    judged.recording = blaming(scenario_.origin, [&] { return simulate(setup); });
  } catch (...) {
    is_cancelled = true;
    throw;
  }
  const JudgedRun* const control = pending.valid() ? pending.get() : nullptr;
  judged.ending = blaming(scenario_.origin, [&] {
    return ending_of(*this, setup, judged.recording, control ? &control->recording : nullptr);
  });
  if (!model().has_events()) {
    check_start(setup, judged);
  } else if (control == nullptr && scenario_.unchosen_cold_start) {
    run_control({});  // Only the control can tell the harm of a cold start from that of the events.
  }

  RunResult result{.name = scenario_.files.front().stem().string(),
                   .model = model(),
                   .expectations = scenario_.expectations,
                   .scenario = scenario_.resolved,
                   .warnings = scenario_.warnings,
                   .inputs = scenario_.files};
  result.analysis = analyse(model(), judged, control, scenario_.tolerances);
  result.run = std::move(judged.recording);
  if (control) result.control = control->recording;
  result.summary =
      summarize(model(), result.run, result.control ? &*result.control : nullptr, result.analysis);
  std::ranges::copy(result.run.trace_warnings, std::back_inserter(result.warnings));
  complete(result.summary, result.run.workload_totals);
  std::ranges::copy(warnings_on(event_spans(model(), result.run.events)),
                    std::back_inserter(result.warnings));
  return result;
}

}  // namespace stampede
