#include "models/fluid/fluid_recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stampede {
namespace {

std::uint64_t whole(double count) { return static_cast<std::uint64_t>(std::clamp(count + 0.5, 0.0, 1e19)); }

Outcomes outcomes_of(const Expected& expected) {
  const StepCounts& counts = expected.counts;
  Outcomes outcomes;
  outcomes.counts[Count::requests] = whole(counts.requests);
  outcomes.counts[Count::reads] = std::max(whole(expected.all_reads), whole(counts.reads));
  outcomes.counts[Count::unasked] = outcomes.counts[Count::reads] - whole(counts.reads);
  outcomes.counts[Count::hits] = whole(counts.reads) - std::min(whole(counts.reads), whole(counts.misses()));
  outcomes.counts[Count::failed] = std::min(whole(counts.failed), whole(counts.requests));
  outcomes.counts[Count::completed] = whole(counts.requests) - outcomes.counts[Count::failed];
  outcomes.counts[Count::throttled] = whole(counts.throttled);
  outcomes.counts[Count::db_queries] = whole(expected.queries);
  outcomes.counts[Count::retries] = whole(expected.retries);
  if (counts.completed > 0) outcomes.latency = Latency{.mean_ms = 1000 * counts.latency / counts.completed};
  return outcomes;
}

}  // namespace

std::span<const Moment> FluidFigures::between(Time from, Time until) const {
  const auto first = std::ranges::upper_bound(moments, from, {}, &Moment::end);
  return {first, std::max(first, std::ranges::lower_bound(moments, until, {}, &Moment::start))};
}

Recording excerpt_of(const FluidFigures& run, Time from, Time until, Duration window) {
  Recording excerpt{.window = window, .duration = until - from};
  FluidFigures figures{.workloads = std::vector<Expected>(run.workloads.size())};
  for (Time start = from; start < until; start += window) {
    const Time end = std::min(start + window, until);
    Window& sums = excerpt.windows.emplace_back();
    Expected& counts = figures.windows.emplace_back();
    for (const Moment& moment : run.between(start, end)) {
      const double seconds = to_seconds(std::min(end, moment.end) - std::max(start, moment.start));
      counts += moment.total * seconds;
      for (std::size_t id = 0; id < moment.workloads.size(); ++id)
        figures.workloads[id] += moment.workloads[id] * seconds;
      for (const Tier tier : kTiers)
        sums.tiers[tier].utilization += moment.utilization[tier] * seconds / to_seconds(end - start);
    }
    static_cast<Outcomes&>(sums) = outcomes_of(counts);
    figures.total += counts;
  }
  excerpt.total = outcomes_of(figures.total);
  for (const Expected& workload : figures.workloads) excerpt.workload_totals.push_back(outcomes_of(workload));
  excerpt.fluid = std::make_shared<FluidFigures>(std::move(figures));
  return excerpt;
}

FluidRecorder::FluidRecorder(const Model& model, const ClusterTimeline& timeline,
                             const PerTier<TierQueues>& tiers)
    : model_(model), timeline_(timeline), tiers_(tiers), capacity_(model), step_(model.step) {
  recording_ = {.window = model.window,
                .duration = model.duration,
                .skipped_windows = static_cast<std::size_t>(model.counted_from() / model.window)};
  result_.workloads.resize(model.workloads.size());
}

void FluidRecorder::add(Time from, Time to, std::span<const RequestFlow::Output> outputs, double elsewhere) {
  const double in_flight = elsewhere + tiers_[Tier::cache].waiting() + tiers_[Tier::database].waiting();
  add_to_step(from, to, outputs, in_flight);
  while (from < std::min(to, model_.duration)) {
    const Time window_end = std::min((from / model_.window + 1) * model_.window, model_.duration);
    const Time end = std::min(to, window_end);
    add_to_window(std::exchange(from, end), end, outputs);
    if (end == window_end) end_window();
  }
  now_ = to;
  in_flight_ = in_flight;
}

void FluidRecorder::add_moment(Moment moment, std::span<const RequestFlow::Output> outputs) {
  if (moment.start >= model_.duration) return;
  for (const Tier tier : kTiers) {
    moment.load = std::max(moment.load, tiers_[tier].busiest().load);
    moment.utilization[tier] = tiers_[tier].utilization();
  }
  for (const RequestFlow::Output& output : outputs)
    moment.total += moment.workloads.emplace_back(output.expected);
  result_.moments.push_back(std::move(moment));
}

/// As in a simulation, the steps of a very long run grow with its age.
void FluidRecorder::add_to_step(Time from, Time to, std::span<const RequestFlow::Output> outputs,
                                double in_flight) {
  constexpr std::int64_t kStepsBeforeDoubling = 4096;
  StepSeries& steps = steps_;
  for (Time start = from; start < to;) {
    if (steps.empty() || steps.back().end == start) {
      if (start / step_ >= kStepsBeforeDoubling) step_ *= 2;
      const Time end = std::min(
          (start / step_ + 1) * step_,
          start < model_.warmup ? model_.warmup : (start < model_.duration ? model_.duration : kNever));
      steps.push_back({start, end, std::vector<StepCounts>(outputs.size())});
    }
    TimeStep& step = steps.back();
    const Time end = std::min(to, step.end);
    const double seconds = to_seconds(end - std::exchange(start, end));
    for (std::size_t id = 0; id < outputs.size(); ++id)
      step.workloads[id] += (outputs[id].expected * seconds).counts;
    for (const Tier tier : kTiers) {
      StepLoad& load = step.tiers[tier];
      load = {load.utilization + tiers_[tier].utilization() * seconds / to_seconds(step.end - step.start),
              load.offered + tiers_[tier].busiest().requests * seconds, tiers_[tier].waiting()};
    }
    step.in_flight = std::lerp(in_flight_, in_flight, to_seconds(end - from) / to_seconds(to - from));
  }
}

void FluidRecorder::add_to_window(Time from, Time to, std::span<const RequestFlow::Output> outputs) {
  Recording& run = recording_;
  const auto index = static_cast<std::size_t>(from / model_.window);
  run.windows.resize(index + 1);
  result_.windows.resize(index + 1);
  const double seconds = to_seconds(to - from);
  const bool is_counted = index >= run.skipped_windows;
  for (std::size_t id = 0; id < outputs.size(); ++id) {
    result_.windows[index] += outputs[id].expected * seconds;
    capacity_.add(static_cast<WorkloadId>(id),
                  (outputs[id].expected.queries - outputs[id].write_queries) * seconds,
                  outputs[id].write_queries * seconds);
    if (is_counted) result_.workloads[id] += outputs[id].expected * seconds;
  }
  for (const Tier tier : kTiers) {
    TierSample& sample = run.windows[index].tiers[tier];
    sample.utilization += tiers_[tier].utilization() * seconds / to_seconds(run.length_of(index));
    const std::span<const CallFlow> calls = tiers_[tier].calls();
    unsettled_[tier].resize(calls.size());
    for (std::size_t i = 0; is_counted && i < calls.size(); ++i) {
      CallFlow& sum = unsettled_[tier][i];
      sum.by_keys += calls[i].by_keys * seconds;
      sum.by_traffic += (calls[i].by_traffic + calls[i].by_failures) * seconds;
      sum.service = calls[i].service;
    }
  }
  unsettled_seconds_ += is_counted ? seconds : 0;
}

void FluidRecorder::settle_accounts() {
  if (unsettled_seconds_ == 0) return;
  std::vector<NodeTotal>& totals = recording_.node_totals;
  for (const Tier tier : kTiers) {
    std::vector<NodeId> live;
    double offered = 0;
    for (const FluidNode& server : tiers_[tier].servers()) {
      if (server.condition.health != Health::up) continue;
      accounts_.resize(std::max<std::size_t>(accounts_.size(), server.node + 1));
      const auto [requests, work] = tiers_[tier].demand_on(server, unsettled_[tier], unsettled_seconds_);
      Account& own = accounts_[server.node];
      own = {own.requests + requests, own.seconds + unsettled_seconds_, own.work + work,
             own.window_work + work};
      // An idle spare would make an even tier look skewed.
      if (server.is_spare) continue;
      live.push_back(server.node);
      offered += requests;
    }
    totals.resize(accounts_.size());
    for (const NodeId node : live) {
      totals[node].offered = accounts_[node].requests;
      totals[node].fair_share += offered / static_cast<double>(live.size());
      totals[node].offered_to_tier += offered;
    }
    unsettled_[tier].clear();
  }
  unsettled_seconds_ = 0;
}

void FluidRecorder::end_window() {
  settle_accounts();
  Recording& run = recording_;
  static_cast<Outcomes&>(run.windows.back()) = outcomes_of(result_.windows.back());
  run.windows.back().tiers[Tier::database].capacity = capacity_.take(timeline_.model(), timeline_.nodes());
  const double seconds = to_seconds(run.length_of(run.windows.size() - 1));
  for (std::size_t node = 0; node < accounts_.size(); ++node) {
    double& most = run.node_totals[node].utilization_max;
    most = std::max(most, std::exchange(accounts_[node].window_work, 0) / seconds);
  }
}

StepSeries FluidRecorder::steps() const { return steps_until(steps_, now_); }

Recording FluidRecorder::finish(std::span<const NodeState> nodes) {
  Recording& run = recording_;
  Expected& total = result_.total;
  for (const Expected& workload : result_.workloads) {
    total += workload;
    run.workload_totals.push_back(outcomes_of(workload));
  }
  run.total = outcomes_of(total);
  accounts_.resize(nodes.size());
  run.node_totals.resize(nodes.size());
  PerTier<double> requests;
  for (std::size_t id = 0; id < nodes.size(); ++id) requests[nodes[id].tier] += accounts_[id].requests;
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    const Account& own = accounts_[id];
    result_.nodes.push_back({.name = nodes[id].name,
                             .tier = nodes[id].tier,
                             .key_share = timeline_.key_share(static_cast<NodeId>(id)),
                             .request_share = ratio(own.requests, requests[nodes[id].tier]).value_or(0),
                             .utilization = ratio(own.work, own.seconds).value_or(0),
                             .utilization_max = run.node_totals[id].utilization_max});
  }
  run.steps = steps_;
  run.fluid = std::make_shared<FluidFigures>(std::move(result_));
  return std::move(run);
}

}  // namespace stampede
