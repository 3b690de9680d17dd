#include "studies/estimate/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/wording.hpp"
#include "models/fluid/fluid_run.hpp"
#include "models/fluid/omissions.hpp"
#include "results/summary/event_span.hpp"
#include "studies/run/control.hpp"
#include "studies/run/fluid_model.hpp"
#include "studies/run/running_on.hpp"

namespace stampede {
namespace {

struct JudgedFlow {
  FluidRecording flow;
  Ending ending;
};

/// The verdict follows the same rules as a simulation's, with fluid runs for the further runs that it needs.
JudgedFlow play(const Experiment& experiment, const Model& model, double speed, const Recording* control) {
  const RunSetup setup{model, experiment.key_sample(), experiment.cluster_state()};
  JudgedFlow judged{FluidRun(setup, speed).finish()};
  judged.ending = judge_run(setup, experiment.scenario().tolerances, judged.flow.recording, control,
                            fluid_starter(speed));
  return judged;
}

/// A dry run has no cached items, so in it a migration of the cache takes no time. The batches of one event
/// share its rate.
void await_migrations(EventRecord& event, const Model& model, const FluidRecording& run) {
  const auto options = std::ranges::find(model.events, event.name, &EventOptions::name);
  if (!event.end || options == model.events.end() || options->tier != Tier::cache) return;
  if (options->rebalance.kind == nullptr || !options->rebalance.kind->moves_data) return;
  const auto cached = run.cached_items.lower_bound(event.start);
  const double items = cached != run.cached_items.end() ? cached->second * event.keys_moved.value_or(0) : 0;
  const Time end = event.start + from_seconds(items / options->rebalance.options.number("rate"));
  event.end = end < model.duration ? std::optional(std::max(end, *event.end)) : std::nullopt;
}

/// Adds the events, and who owns the keys after each.
void add_events(const Experiment& experiment, const Model& model, FluidRecording& run) {
  Recording dry =
      dry_run(model, experiment.key_sample(), experiment.cluster_state(), model.duration - Duration(1), true);
  run.recording.ownership = std::move(dry.ownership);
  std::vector<EventRecord>& events = run.recording.events = std::move(dry.events);
  for (EventRecord& event : events) await_migrations(event, model, run);
  for (const WorkloadOptions& workload : model.workloads) {
    if (workload.from == Time{} || workload.from >= model.duration) continue;
    events.push_back(
        {.name = workload.name,
         .action = "spike",
         .start = workload.from,
         .last_step = workload.from,
         .end = workload.until <= model.duration ? std::optional(workload.until) : std::nullopt});
  }
  std::ranges::stable_sort(events, {}, &EventRecord::start);
}

Expected total_of(const FluidRecording& run) {
  Expected total;
  for (const Expected& workload : run.workloads) total += workload;
  return total;
}

/// Ratios come from the flows themselves, as a recording's counts are rounded.
Summary summary_of(const Estimate& estimate) {
  const Summary recorded =
      summarize(estimate.model, estimate.run.recording,
                estimate.control ? &estimate.control->recording : nullptr, estimate.analysis);
  const StepCounts total = total_of(estimate.run).counts;
  Summary summary;
  for (const std::string_view name : {"requests",
                                      "reads",
                                      "hits",
                                      "misses",
                                      "hit_ratio",
                                      "db_queries",
                                      "excess_db_queries",
                                      "hit_ratio_min",
                                      "recovery_s",
                                      "impaired_s",
                                      "db_peak_per_s",
                                      "db_utilization_max",
                                      "db_saturated_s",
                                      "db_skew",
                                      "cache_utilization_max",
                                      "cache_saturated_s",
                                      "cache_skew",
                                      "verdict",
                                      "control_verdict",
                                      "completed",
                                      "failed",
                                      "failed_ratio",
                                      "throttled",
                                      "retries",
                                      "keys_moved",
                                      "traffic_moved",
                                      "cache_key_skew"}) {
    MetricValue value = recorded[name];
    if (name == "hit_ratio" && total.reads > 0) value = total.hits / total.reads;
    if (name == "failed_ratio" && total.failed >= 0.5) value = total.failed / total.requests;
    summary.metrics.push_back({name, value});
  }
  return summary;
}

Time busiest_time(const Model& model, const FluidRecording& run) {
  const auto busiest =
      std::ranges::max_element(run.windows, {}, [](const Expected& n) { return n.counts.reads; });
  return (busiest - run.windows.begin()) * model.window + std::min(model.window, model.duration) / 2;
}

std::optional<std::string> note_on_tipping(const Experiment& experiment, const Estimate& estimate) {
  const bool collapses = is_collapse(estimate.analysis.verdict);
  if (estimate.run.peak_load < kSaturated - kTippingMargin) return std::nullopt;
  const double speed = collapses ? 1 + kTippingMargin : 1 - kTippingMargin;
  if (is_collapse(play(experiment, estimate.model, speed, nullptr).ending.verdict) == collapses)
    return std::nullopt;
  return fmt::format(
      "The cluster is near its tipping point: with nodes {:.0f}% {}, it would {}. An estimate is not that "
      "precise, so use `run`.",
      100 * kTippingMargin, collapses ? "faster" : "slower", collapses ? "not collapse" : "collapse");
}

/// A count of n random arrivals varies by about the square root of n. So with fewer than a hundred calls in
/// one timeout, chance moves the load by more than the margin of the tipping point.
std::optional<std::string> note_on_size(const Estimate& estimate) {
  constexpr double kFewestCalls = 1 / (kTippingMargin * kTippingMargin);
  constexpr double kBusy = 0.6;
  const Model& model = estimate.model;
  const double patience =
      std::min({seconds_or_eternity(model.clients.timeout), application_of(model).user_timeout, 1.0});
  for (const NodeLoad& node : estimate.run.nodes) {
    const double calls = patience * work_capacity(server_settings_of(model, model, node.tier, 1), {}) /
                         to_seconds(model.tier(node.tier).service.mean());
    if (node.utilization_max < kBusy || calls >= kFewestCalls) continue;
    return fmt::format(
        "The cluster is too small for an estimate: {} gets up to {} of what it can serve, which is only {} "
        "in {}. Chance alone can then fill its queue, so use `run`.",
        printable(node.name), percent(node.utilization_max),
        counted(std::round(calls), "request", "requests"), seconds(from_seconds(patience)));
  }
  return std::nullopt;
}

std::vector<std::string> notes_on(const Experiment& experiment, const Estimate& estimate) {
  const Model& given = experiment.model();
  std::vector<std::string> notes = warnings_on(event_spans(given, estimate.run.recording.events));
  if (const auto omissions = omissions_in(given); !omissions.empty())
    notes.push_back(fmt::format("The estimate leaves out {}.", fmt::join(omissions, "; ")));
  for (const auto& note : {note_on_size(estimate), note_on_tipping(experiment, estimate)}) {
    if (note) notes.push_back(*note);
  }
  if (estimate.model.window != given.window)
    notes.push_back(fmt::format("The run is so long that its windows were widened to {}.",
                                seconds(estimate.model.window)));
  return notes;
}

}  // namespace

Estimate estimate(const Experiment& experiment) {
  Estimate result{.model = fluid_model_of(experiment)};
  const Model& model = result.model;
  std::optional<JudgedRun> control;
  if (model.has_events()) {
    JudgedFlow judged = play(experiment, without_events(model), 1, nullptr);
    control = {judged.flow.recording, judged.ending};
    result.control = std::move(judged.flow);
  }
  JudgedFlow judged = play(experiment, model, 1, control ? &control->recording : nullptr);
  result.run = std::move(judged.flow);
  add_events(experiment, model, result.run);
  result.analysis = analyse(model, {result.run.recording, judged.ending}, control ? &*control : nullptr,
                            experiment.scenario().tolerances);
  result.summary = summary_of(result);
  result.miss_ratio_curve = miss_ratio_curve(model, busiest_time(model, result.run));
  result.notes = notes_on(experiment, result);
  return result;
}

}  // namespace stampede
