#include "studies/run/final_load.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include <algorithm>
#include <utility>

#include "results/judgement/steps.hpp"

namespace stampede {
namespace {

/// Returns the last time before `end` at which the rate is not yet what it is at `end`.
Time last_change_of(const Schedule& rate, Time end) {
  const double last = rate.at(end);
  Time steady_from = end;
  for (const Schedule::Point& point : boost::adaptors::reverse(rate.points)) {
    if (point.at >= end) continue;
    if (point.per_second != last) return steady_from;
    steady_from = point.at;
  }
  return Time{};
}

/// A throttle with no duration never ends, and so has nothing left to change.
bool lasts_for_good(const Model& model, const EventRecord& record) {
  return std::ranges::any_of(model.events, [&](const EventOptions& event) {
    return event.name == record.name && event.action == Action::throttle && event.duration == kNever;
  });
}

bool follows_a_stop(const Model& model, const EventOptions& event, std::span<const EventRecord> records) {
  if (!event.after) return false;
  const EventOptions& earlier = model.events[*event.after];
  const auto record = std::ranges::find(records, earlier.name, &EventRecord::name);
  return record != records.end() ? record->stopped_at.has_value() : follows_a_stop(model, earlier, records);
}

}  // namespace

Model warmed_by_first_half(Model model, const StepSeries& replay) {
  const auto last = std::find_if(replay.rbegin(), replay.rend(),
                                 [](const TimeStep& step) { return counts_in(step, {}).requests > 0; });
  model.duration = replay.back().end;
  model.window = model.warmup = (last != replay.rend() ? last->end : model.duration) / 2;
  return model;
}

Model under_final_load(Model model, const StepSeries& recorded) {
  const Time last = model.duration - Duration(1);
  model.events.clear();
  model.origin = model.lead_in = Time{};
  model.stretch.reset();
  model.starts_warm = true;
  for (WorkloadOptions& workload : model.workloads) {
    if (workload.trace) continue;
    if (!workload.closed) workload.rate = {{{Time{}, workload.rate.at(last)}}};
    workload.from = workload.is_active(last) ? Time{} : kNever;
    workload.until = kNever;
  }
  for (HotKeyOptions& hot : model.hot_keys) hot.from = Time{};
  if (model.has_trace()) return warmed_by_first_half(std::move(model), recorded);
  model.warmup = Duration{};
  model.window = model.duration = kLongestTime;  // Only its steps are read.
  return model;
}

std::optional<Time> last_change_in(const Model& model, std::span<const EventRecord> events) {
  Time last{};
  std::size_t begun = 0;
  for (const EventRecord& event : events) {
    if (!event.is_judged || event.action == "spike") continue;
    if (!event.end && !lasts_for_good(model, event)) return std::nullopt;
    last = std::max(last, event.end.value_or(event.start));
    ++begun;
  }
  for (const EventOptions& event : model.events) begun += follows_a_stop(model, event, events) ? 1 : 0;
  if (begun < model.events.size()) return std::nullopt;
  const auto note = [&](Time change) { last = std::max(last, change < model.duration ? change : Time{}); };
  for (const HotKeyOptions& hot : model.hot_keys) note(hot.from);
  for (const WorkloadOptions& workload : model.workloads) {
    if (workload.from >= model.duration) continue;
    note(workload.from);
    note(workload.until);
    last = std::max(last, last_change_of(workload.rate, std::min(workload.until, model.duration)));
  }
  return last;
}

}  // namespace stampede
