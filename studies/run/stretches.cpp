#include "studies/run/stretches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/wording.hpp"
#include "models/analytic/popularity.hpp"
#include "models/fluid/fluid_run.hpp"
#include "studies/run/fluid_model.hpp"

namespace stampede {
namespace {

/// Returns a curve that is level within each moment, and joins those whose values are alike.
Schedule curve_of(std::span<const Moment> moments, const std::function<double(const Moment&)>& value_of) {
  constexpr double kAlike = 0.002;
  Schedule curve;
  for (const Moment& moment : moments) {
    const double value = value_of(moment);
    if (!curve.points.empty() && std::abs(value - curve.points.back().per_second) <= kAlike * value) continue;
    if (!curve.points.empty()) curve.points.push_back({moment.start, curve.points.back().per_second});
    curve.points.push_back({moment.start, value});
  }
  return curve;
}

/// Returns how long a cache of this capacity keeps an unused item, under the model's rates at that time.
Duration horizon_of(const Model& model, const std::optional<Capacity>& capacity, Time time) {
  if (!capacity) return kNever;
  const auto weight_within = [&](double age) {
    double weight = 0;
    for (const WorkloadOptions& own : model.workloads)
      weight += item_weight(capacity, own) *
                distinct_keys(own.rank_distribution(),
                              age * own.keys_per_read * own.rate_at(time, model.least_latency()));
    return weight;
  };
  const CacheOptions& cache = model.cache.value();
  return from_seconds(horizon_for(
      weight_within, static_cast<double>(capacity->amount * cache.members.size()) / cache.copies));
}

/// A cache that has grown lacks what it had evicted before.
Time oldest_kept(const Model& model, const EventOptions& event, Time start, Time from) {
  if (!model.cache) return -kNever;
  const Duration before = horizon_of(model, model.cache->capacity, start);
  const Duration after = horizon_of(model, event.settings->changed.cache.value().capacity, start);
  if (after > before) return start - before;
  return after < before && start + event.duration < from ? start + event.duration - after : -kNever;
}

/// Items keep the TTL that they were stored with. So when `set` has lengthened it, or turned fills on, the
/// traffic before that has left nothing after one old TTL.
Time oldest_trace(const Model& model, const Recording& fluid, WorkloadId workload, Time from) {
  const auto life = [&](const Model& settings) {
    return settings.fills(workload) ? settings.ttl(workload) : Duration{};
  };
  Time oldest = -kNever;
  for (const EventOptions& event : model.events) {
    const auto record = std::ranges::find(fluid.events, event.name, &EventRecord::name);
    if (!event.settings || record == fluid.events.end() || record->start >= from) continue;
    oldest = std::max(oldest, oldest_kept(model, event, record->start, from));
    const Duration changed = life(event.settings->changed);
    if (changed > life(model)) oldest = std::max(oldest, std::min(record->start, from - life(model)));
    if (changed < life(model) && record->start + event.duration < from)
      oldest = std::max(oldest, std::min(record->start + event.duration, from - changed));
  }
  return oldest;
}

void note_earlier_steps(const Recording& fluid, Time from, EventOptions& event) {
  const auto record = std::ranges::find(fluid.events, event.name, &EventRecord::name);
  if (!event.has_gates() || record == fluid.events.end()) return;
  event.earlier_batches = {record->batches.begin(), std::ranges::lower_bound(record->batches, from)};
  if (record->stopped_at.value_or(kNever) < from) event.earlier_stop = *record->stopped_at;
}

Recording flow_until(const Experiment& experiment, Time until) {
  Model model = experiment.model();
  model.window = model.duration = std::max(until, Duration(1));
  model.warmup = std::min(model.warmup, model.duration);
  return flow_of({.model = model,
                  .key_sample = experiment.key_sample(),
                  .cluster_state = experiment.cluster_state(),
                  .measures_key_movement = false});
}

/// The `at` of an event that comes after another is its wait.
Time earliest_start(const Model& model, const EventOptions& event) {
  return event.at + (event.after ? earliest_start(model, model.events[*event.after]) : Time{});
}

void check_stretch(const Model& model, Time from, Time until) {
  if (from >= until) {
    throw InputError({"--from"}, fmt::format("{} is not before the end, which is at {}",
                                             format_duration(from), format_duration(until)));
  }
  if (model.counted_from() >= until) throw InputError({"--until"}, "the run would end within its `warmup`");
  const std::vector<std::string> lacks = lacks_of_fluid(model);
  for (const EventOptions& event : model.events) {
    if (!event.has_gates() || earliest_start(model, event) >= from || lacks.empty() || model.has_trace())
      continue;
    throw InputError(
        {"--from"},
        fmt::format("how far {} has come by then is not known, as the fluid model lacks {}; start before it",
                    in_quotes(event.name), lacks.front()));
  }
  for (const WorkloadOptions& workload : model.workloads) {
    if (!workload.stock || workload.from >= from) continue;
    throw InputError({"--from"}, fmt::format("the stock that {} has left by then is not known; start by {}",
                                             in_quotes(workload.name), format_duration(workload.from)));
  }
}

/// Returns the start, which is some whole windows early after a deploy, or if the fluid run has a backlog.
Time start_for(const Model& model, const Recording& run, Time from, Time until) {
  constexpr double kMostRequestsOfDeploy = 3e7;
  constexpr double kMostEarlierRequests = 1e8;
  const FluidFigures& fluid = *run.fluid;
  const Time deploy = first_cold_clients(model, run, from, kMostRequestsOfDeploy);
  const Time onset = lacks_of_fluid(model).empty() ? start_without_backlog(fluid, deploy) : deploy;
  const Time start =
      std::max(from - (from - onset + model.window - Duration(1)) / model.window * model.window, Time{});
  const double earlier = excerpt_of(fluid, start, from, kLongestTime).fluid->total.counts.requests;
  if (earlier <= kMostEarlierRequests || from - start <= until - from) return start;
  throw InputError({"--from"}, fmt::format("the cluster has had a backlog since {0}, so its state at {1} "
                                           "depends on every request since then; start at {0}",
                                           format_duration(start), format_duration(from)));
}

}  // namespace

bool empties_local_caches(const Model& model, const EventRecord& record) {
  return record.is_on_clients && (model.clients.local_cache || !model.hot_keys.empty());
}

Time first_cold_clients(const Model& model, const Recording& fluid, Time time, double requests) {
  const auto is_costly = [&](Time batch) {
    return batch < time &&
           excerpt_of(*fluid.fluid, batch, time, kLongestTime).fluid->total.counts.requests > requests;
  };
  Time first = time;
  for (const EventRecord& record : fluid.events) {
    if (!empties_local_caches(model, record)) continue;
    const auto batch = std::ranges::partition_point(record.batches, is_costly);
    if (batch != record.batches.end()) first = std::min(first, *batch);
  }
  return first;
}

Time start_without_backlog(const FluidFigures& fluid, Time time) {
  std::span<const Moment> earlier = fluid.between(Time{}, time);
  if (earlier.empty() || earlier.back().wait < kLeastBacklog) return time;
  while (earlier.size() > 1 && earlier[earlier.size() - 2].wait > 0)
    earlier = earlier.first(earlier.size() - 1);
  return earlier.back().start;
}

/// A fluid run that lacks a feature may fail requests that the feature would save, so only its throttles
/// count.
Stretch stretch_of(const Model& model, const Recording& fluid, Time from, Time until) {
  Stretch stretch{model, from, until};
  const std::span<const Moment> earlier = fluid.fluid->between(Time{}, from);
  if (earlier.empty()) return stretch;
  for (EventOptions& event : stretch.whole.events) note_earlier_steps(fluid, from, event);
  const bool is_trusted = lacks_of_fluid(model).empty();
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    std::vector<Schedule::Point>& points =
        stretch.served
            .emplace_back(curve_of(
                earlier,
                [&](const Moment& moment) {
                  const StepCounts& counts = moment.workloads[id].counts;
                  return 1 -
                         ratio(is_trusted ? counts.failed : counts.throttled, counts.requests).value_or(0);
                }))
            .points;
    points.insert(points.begin(), {Time{}, 1});
    const Time oldest = oldest_trace(model, fluid, id, from);
    if (oldest == -kNever) continue;
    const double first = stretch.served.back().at(oldest);
    std::erase_if(points, [&](const Schedule::Point& point) { return point.at <= oldest; });
    points.insert(points.begin(), {{oldest, 0}, {oldest, first}});
  }
  stretch.cached_share = curve_of(earlier, &Moment::cached_share);
  return stretch;
}

/// What a trace has left in the cache is known only by replaying it.
RunResult simulate_stretch(const Experiment& experiment, const RunOptions& options) {
  Model model = experiment.model();
  if (model.duration == kNever)
    model.duration = end_after(experiment.key_sample().last_record(), model.window);
  const Time until = std::min(options.until, model.duration);
  check_stretch(model, options.from, until);
  Stretch stretch{model, Time{}, until};
  if (!model.has_trace() && options.from > Time{}) {
    const Recording fluid = flow_until(experiment, options.from);
    stretch = stretch_of(model, fluid, start_for(model, fluid, options.from, until), until);
  }
  const Time start = stretch.from;
  stretch.whole.warmup = std::max(model.warmup, options.from);
  stretch.whole.lead_in = stretch.whole.warmup - model.warmup;
  if (model.has_trace()) check_stretch(stretch.whole, options.from, until);
  RunResult result = experiment.during(std::move(stretch)).simulate(options);
  if (start < options.from) {
    result.warnings.push_back(
        fmt::format("The simulation began at {}, {}. The summary counts from {}.", seconds(start),
                    model.has_trace() ? "as a trace has to be replayed from its start"
                                      : "before the backlog or the deploy that still matters later",
                    seconds(options.from)));
  }
  return result;
}

}  // namespace stampede
