#include "studies/run/experiment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/dry_run.hpp"
#include "models/fluid/fluid_run.hpp"
#include "results/summary/event_span.hpp"
#include "results/summary/outcomes.hpp"
#include "studies/run/cases.hpp"
#include "studies/run/cold_replay.hpp"
#include "studies/run/control.hpp"
#include "studies/run/fluid_model.hpp"
#include "studies/run/self_test.hpp"
#include "studies/run/stretches.hpp"

namespace stampede {
Experiment::Experiment(Scenario scenario)
    : scenario_(std::move(scenario)),
      key_sample_(std::make_shared<KeySample>(model().workloads, model().seed, model().duration)) {
  blaming(scenario_.origin, [&] {
    settle_duration();
    date_takeovers(scenario_.model);
    scenario_.model.step = judgement_step(model().duration, scenario_.tolerances);
    cluster_state_ = initial_state(model(), key_sample());
    cases_ = case_names(model(), key_sample(), cluster_state_);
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
    dry_run(aimed, key_sample(), cluster_state_, kNever);
  }
}

Experiment Experiment::with_case(std::size_t index) const {
  Scenario one = scenario_;
  aim_at_case(cases_.at(index), one.model);
  for (EventOptions& event : one.model.events) event.nodes.each = ForEach::none;
  return Experiment(std::move(one));
}

Experiment Experiment::during(Stretch stretch) const {
  Experiment part = *this;
  Model& model = part.scenario_.model = model_of(std::move(stretch));
  model.step = judgement_step(model.duration, scenario_.tolerances);
  return part;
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
  if (const auto row = std::ranges::find(summary.metrics, "cost", &Metric::name);
      row != summary.metrics.end())
    row->value = or_nothing(cost());
  for (std::size_t id = 0; id < totals.size(); ++id) {
    const auto values = outcome_values(totals[id]);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::string name = workload_metric(model().workloads[id].name, kOutcomeNames[i]);
      if (std::ranges::count(scenario_.expectations, name, &Expectation::metric) > 0)
        summary.of_workloads[std::move(name)] = or_nothing(values[i]);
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
  model.duration = std::min(model.duration, end_after(key_sample().last_record(), model.window));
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
  return dry_run(model(), key_sample(), cluster_state_, time).final_state;
}

void Experiment::check_start(const RunSetup& setup, const JudgedRun& without_events) const {
  if (const std::optional<Origin>& origin = scenario_.unchosen_cold_start; origin && setup.model.has_trace())
    blaming(*origin, [&] { check_cold_start(setup, scenario_.tolerances, without_events); });
}

/// Only the worst case's result is kept, since each may be large.
RunResult Experiment::run(const RunOptions& options) const {
  if (cases_.empty()) return blaming(scenario_.origin, [&] { return run_once(options); });
  SharedControl own;
  CaseResults cases(cases_.size());
  std::mutex mutex;
  std::optional<std::pair<Badness, std::ptrdiff_t>> worst_rank;
  RunResult worst;
  parallel_for(cases.size(), options.jobs, options.progress, [&](std::size_t i, const Progress& report) {
    RunOptions one = options;
    one.jobs = 1;
    one.progress = report;
    if (one.control == nullptr) one.control = &own;
    RunResult result = with_case(i).run(one);
    cases[i] = {cases_[i], result.summary, result.unfinished()};
    const std::pair rank(badness_of(cases[i], scenario_.expectations), -static_cast<std::ptrdiff_t>(i));
    const std::scoped_lock lock(mutex);
    if (worst_rank && rank < *worst_rank) return;
    worst_rank = rank;
    worst = std::move(result);
  });
  if (const auto warning = warning_on(cases, scenario_.expectations)) worst.warnings.push_back(*warning);
  worst.cases = std::move(cases);
  return worst;
}

RunResult Experiment::run_once(const RunOptions& options) const {
  if (options.method == Method::estimate) return tested_estimate(*this, options);
  if (options.method == Method::fluid)
    return lacks_of_fluid(model()).empty() ? flow(options) : tested_estimate(*this, options);
  return options.from > Time{} || options.until < model().duration ? simulate_stretch(*this, options)
                                                                   : simulate(options);
}

RunResult Experiment::simulate(const RunOptions& options) const {
  return play(model(), std::nullopt, options);
}

RunResult Experiment::flow(const RunOptions& options, double speed) const {
  return play(fluid_model_of(*this), speed, options);
}

RunResult Experiment::play(Model played, std::optional<double> fluid_speed, const RunOptions& options) const {
  RunResult result{.name = scenario_.files.front().stem().string(),
                   .model = std::move(played),
                   .expectations = scenario_.expectations,
                   .scenario = scenario_.resolved,
                   .warnings = scenario_.warnings,
                   .inputs = scenario_.files};
  const Engine engine = fluid_speed ? fluid_engine(*fluid_speed) : start_simulation;
  SharedControl own_control;
  SharedControl& shared =
      options.control != nullptr && !result.model.stretch ? *options.control : own_control;
  RunSetup setup{result.model, key_sample(), cluster_state_, options.records_nodes};
  std::optional<FollowedRun> run;
  Control* control = nullptr;
  // Only a control can tell the harm of a cold start from that of the events.
  const bool needs_control =
      result.model.has_events() && (options.with_control || scenario_.unchosen_cold_start);
  parallel_for(needs_control ? 2 : 1, options.jobs, options.progress,
               [&](std::size_t i, const Progress& report) {
                 RunSetup own = setup;
                 own.progress = report;
                 if (i == 0) return static_cast<void>(run.emplace(engine, own));
                 control = &shared.get(fluid_speed.has_value(), [&] {
                   auto made = std::make_unique<Control>(engine, own, scenario_.tolerances);
                   check_start(made->setup(), made->judged());
                   return made;
                 });
               });
  run.value().report_to(setup.progress = [&](double) { options.progress ? options.progress(1) : void(); });
  if (!options.with_control) control = nullptr;
  JudgedRun judged{.ending = run.value().judge(scenario_.tolerances, control)};
  judged.recording = run.value().finish();
  std::erase_if(judged.recording.events,
                [](const EventRecord& event) { return event.end && *event.end < Time{}; });
  if (!result.model.has_events()) check_start(setup, judged);

  result.analysis =
      analyse(result.model, judged, control != nullptr ? &control->judged() : nullptr, scenario_.tolerances);
  result.labels = scenario_.labels;
  result.run = std::move(judged.recording);
  if (control != nullptr) result.control = control->judged().recording;
  result.summary =
      summarize(result.model, result.run, result.control ? &*result.control : nullptr, result.analysis);
  std::ranges::copy(result.run.trace_warnings, std::back_inserter(result.warnings));
  complete(result.summary, result.run.workload_totals);
  std::ranges::copy(warnings_on(event_spans(model(), result.run.events)),
                    std::back_inserter(result.warnings));
  return result;
}

}  // namespace stampede
