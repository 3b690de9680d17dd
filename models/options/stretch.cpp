#include "models/options/stretch.hpp"

#include <algorithm>
#include <cassert>

namespace stampede {
namespace {

Time counted_from_origin(Time time, Time origin) { return time >= kNever ? kNever : time - origin; }

/// An event that comes after another is left out if that one is.
std::vector<EventOptions> events_before(const std::vector<EventOptions>& events, Time until) {
  std::vector<EventOptions> kept;
  std::vector<std::size_t> places;
  for (const EventOptions& event : events) {
    const EventOptions* first = &event;
    while (first->after) first = &events[*first->after];
    places.push_back(kept.size());
    if (first->at < until) kept.push_back(event);
  }
  for (EventOptions& event : kept) {
    if (event.after) event.after = places[*event.after];
  }
  return kept;
}

}  // namespace

Model model_of(Stretch stretch) {
  assert(!stretch.whole.stretch && stretch.from < stretch.until);
  Model model = stretch.whole;
  const Time origin = model.origin = stretch.from;
  model.duration = stretch.until - origin;
  model.warmup = std::max(model.warmup - origin, Duration{});
  model.starts_warm = model.starts_warm || origin > Time{};
  for (WorkloadOptions& workload : model.workloads) {
    for (Schedule::Point& point : workload.rate.points) point.at -= origin;
    workload.from = std::max(counted_from_origin(workload.from, origin), Time{});
    workload.until = counted_from_origin(workload.until, origin);
  }
  for (HotKeyOptions& hot : model.hot_keys)
    hot.from = std::max(counted_from_origin(hot.from, origin), Time{});
  model.events = events_before(model.events, stretch.until);
  for (EventOptions& event : model.events) {
    event.at -= event.after ? Duration{} : origin;
    for (Time& batch : event.earlier_batches) batch -= origin;
    event.earlier_stop = counted_from_origin(event.earlier_stop, origin);
  }
  // The quick test for an item that will last knows nothing of new names.
  if (model.has_event(Action::rekey)) model.may_leave_uses_unrecorded = false;
  model.stretch = std::make_shared<const Stretch>(std::move(stretch));
  return model;
}

bool hottest_key_expires(const Model& model, WorkloadId workload) {
  constexpr double kMostWrites = 10;  // Then fewer than one item in 20,000 outlives its TTL.
  const WorkloadOptions& own = model.workloads[workload];
  if (own.trace || model.renews(workload) || !model.fills(workload) || model.ttl(workload) >= kNever)
    return false;
  const double writes = own.rate.peak() * own.write_share() * own.top_key_share();
  return model.ttl(workload) < model.duration && writes * to_seconds(model.ttl(workload)) < kMostWrites;
}

}  // namespace stampede
