#include "studies/estimate/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/wording.hpp"
#include "models/fluid/fluid_run.hpp"
#include "models/fluid/omissions.hpp"

namespace stampede {
namespace {

Time busiest_time(const Model& model, const FluidFigures& run) {
  const auto busiest =
      std::ranges::max_element(run.windows, {}, [](const Expected& n) { return n.counts.reads; });
  return (busiest - run.windows.begin()) * model.window + std::min(model.window, model.duration) / 2;
}

std::optional<std::string> note_on_tipping(const Experiment& experiment, const Estimate& estimate) {
  const bool collapses = is_collapse(estimate.analysis.verdict);
  if (estimate.run.fluid->peak_load < kSaturated - kTippingMargin) return std::nullopt;
  const double speed = collapses ? 1 + kTippingMargin : 1 - kTippingMargin;
  FollowedRun other(fluid_engine(speed), {.model = estimate.model,
                                          .key_sample = experiment.key_sample(),
                                          .cluster_state = experiment.cluster_state(),
                                          .measures_key_movement = false});
  if (is_collapse(other.judge(experiment.scenario().tolerances, nullptr).verdict) == collapses)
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
  for (const NodeLoad& node : estimate.run.fluid->nodes) {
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
  std::vector<std::string> notes;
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

Estimate estimate(const Experiment& experiment, RunOptions options) {
  options.is_estimated = true;
  Estimate result{experiment.run(options)};
  result.miss_ratio_curve = miss_ratio_curve(result.model, busiest_time(result.model, *result.run.fluid));
  result.notes = notes_on(experiment, result);
  return result;
}

}  // namespace stampede
