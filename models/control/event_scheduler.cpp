#include "models/control/event_scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stampede {
namespace {

bool picks_nodes(Action action) {
  return action != Action::join && action != Action::repartition && acts_on_tier(action);
}

InputError out_of_order(const EventOptions& event, Time now, const InputError& cause) {
  return {event.origin,
          fmt::format(
              "this event cannot happen at {}, because a migration or a `when` has delayed an event that it "
              "depends on; order the two with `after`, or migrate faster. At that time: {}",
              format_duration(now), cause.fault())};
}

/// Returns the last so many seats, or all.
std::vector<ClientFleet::Seat> chosen_seats(const EventOptions& event, const ClientFleet& clients) {
  std::vector<ClientFleet::Seat> seats = clients.seats();
  const std::size_t count = event.nodes.count.value_or(seats.size());
  if (count > seats.size() || (count == seats.size() && event.action == Action::remove_clients))
    throw InputError(event.origin,
                     fmt::format("there are only {} clients by then{}; lower `nodes`", seats.size(),
                                 count == seats.size() ? ", and one must stay" : ""));
  seats.erase(seats.begin(), seats.end() - static_cast<std::ptrdiff_t>(count));
  return seats;
}

}  // namespace

EventScheduler::EventScheduler(const Model& initial, Backend& backend, const KeySample& key_sample,
                               Setup setup)
    : scheduler_(backend.scheduler),
      cluster_(backend.cluster),
      throttles_(cluster_.start()),
      key_movement_(setup.measures_movement ? std::optional<KeyMovement>(std::in_place, backend.model,
                                                                         scheduler_, cluster_, key_sample)
                                            : std::nullopt),
      membership_(backend.model, backend, key_sample, key_movement_ ? &*key_movement_ : nullptr,
                  std::move(setup.rehearsal)),
      failover_(backend.model, backend, membership_),
      settings_(initial, backend.model, cluster_.start().settings, std::move(setup.on_settings_changed)),
      actions_(backend, membership_, failover_, throttles_, settings_),
      impossible_step_(setup.impossible_step),
      duration_(initial.duration) {
  for (const EventOptions& event : initial.events) events_.push_back({event});
  for (EventProgress& progress : events_) {
    if (!progress.event.after) fall_due_at(progress.event.at, progress);
    if (progress.event.earlier_stop < kNever)
      scheduler_.at(progress.event.earlier_stop, [this, &progress] { stop(progress); });
  }
}

void EventScheduler::fall_due_at(Time time, EventProgress& progress) {
  scheduler_.at(time, [this, &progress] { fall_due(progress); });
}

void EventScheduler::fall_due(EventProgress& progress) {
  const EventOptions& event = progress.event;
  progress.due = scheduler_.now();
  if (!event.has_gates() || impossible_step_ == ImpossibleStep::refuse) return advance(progress);
  const std::size_t batch = progress.record ? progress.record->batches.size() : 0;
  if (batch < event.earlier_batches.size())
    return scheduler_.at(std::max(scheduler_.now(), event.earlier_batches[batch]),
                         [this, &progress] { advance(progress); });
  if (must_stop(event)) return stop(progress);
  progress.is_waiting = !may_go_on(event);
  if (!progress.is_waiting) advance(progress);
}

bool EventScheduler::may_go_on(const EventOptions& event) const {
  return std::ranges::all_of(event.when, [&](const Gate& gate) { return gate.holds(readings_); });
}

bool EventScheduler::must_stop(const EventOptions& event) const {
  return std::ranges::any_of(event.stop_when, [&](const Gate& gate) { return gate.holds(readings_); });
}

void EventScheduler::review(Time now, Readings readings) {
  readings_ = std::move(readings);
  for (EventProgress& progress : events_) {
    if (!progress.is_watched()) continue;
    if (must_stop(progress.event)) {
      scheduler_.at(now, [this, &progress] { stop(progress); });
    } else if (progress.is_waiting && may_go_on(progress.event)) {
      progress.is_waiting = false;
      scheduler_.at(now, [this, &progress] { advance(progress); });
    }
  }
}

/// The batches that are under way go on to their ends.
void EventScheduler::stop(EventProgress& progress) {
  if (!progress.has_steps_left()) return;
  EventRecord& record = progress.record ? *progress.record : open_record(progress);
  record.stopped_at = scheduler_.now();
  if (progress.steps_under_way == 0) finish(progress, record);
}

EventRecord& EventScheduler::open_record(EventProgress& progress) {
  const EventOptions& event = progress.event;
  EventRecord& record = progress.record.emplace(EventRecord{.name = event.name,
                                                            .action = name_of(event.action),
                                                            .start = scheduler_.now(),
                                                            .last_step = scheduler_.now(),
                                                            .is_on_clients = acts_on_clients(event.action)});
  if (acts_on_tier(event.action)) record.tier = event.tier;
  return record;
}

/// Takes the event's next step, and then tries again the steps that were postponed.
void EventScheduler::advance(EventProgress& progress) {
  if (progress.is_stopped()) return;
  const std::size_t taken = progress.taken;
  const std::size_t listed = progress.record ? progress.record->nodes.size() : 0;
  const std::size_t under_way = progress.steps_under_way;
  try {
    progress.record ? step(progress, *progress.record) : begin(progress);
  } catch (const InputError& error) {
    // A step after the scenario's end was never checked. It waits, and so leaves the run unfinished.
    const bool is_in_scenario = scheduler_.now() < duration_;
    if (is_in_scenario && impossible_step_ == ImpossibleStep::refuse) throw;
    if (is_in_scenario && !progress.event.may_be_postponed)
      throw out_of_order(progress.event, scheduler_.now(), error);
    progress.taken = taken;
    progress.steps_under_way = under_way;
    if (progress.record) progress.record->nodes.resize(listed);
    if (taken == 0) progress.record.reset();
    return postponed_.push_back(&progress);
  }
  for (EventProgress* waiting : std::exchange(postponed_, {}))
    scheduler_.at(scheduler_.now(), [this, waiting] { advance(*waiting); });
}

void EventScheduler::begin(EventProgress& progress) {
  const EventOptions& event = progress.event;
  if (picks_nodes(event.action))
    progress.nodes = blaming(event.origin, [&] { return membership_.select(event); });
  progress.size = event.action == Action::join ? event.nodes.named.size() : progress.nodes.size();
  if (acts_on_clients(event.action) && event.action != Action::add_clients)
    progress.seats = chosen_seats(event, cluster_.clients());
  if (acts_on_clients(event.action)) progress.size = event.nodes.count.value_or(progress.seats.size());
  if (!event.with.empty() && event.with.size() != progress.size) {
    throw InputError(event.origin, fmt::format("`with` names {} nodes, but {} are replaced",
                                               event.with.size(), progress.size));
  }
  step(progress, open_record(progress));
}

void EventScheduler::step(EventProgress& progress, EventRecord& record) {
  const EventOptions& event = progress.event;
  const std::size_t first = progress.taken;
  const std::size_t size = std::min(event.batch.value_or(progress.size), progress.size - first);
  progress.taken += size;
  ++progress.steps_under_way;
  record.last_step = scheduler_.now();
  const auto nodes =
      progress.nodes.empty() ? std::span<NodeId>() : std::span(progress.nodes).subspan(first, size);
  const auto seats = progress.seats.empty() ? std::span<ClientFleet::Seat>()
                                            : std::span(progress.seats).subspan(first, size);
  blaming(event.origin, [&] {
    actions_.take({event, first, size, nodes, seats, record, progress.moved, progress.pace,
                   [this, &progress, &record] { end_step(progress, record); }});
  });
  record.batches.push_back(scheduler_.now());
  record.waits.push_back(event.when.empty() ? Duration{}
                                            : scheduler_.now() - progress.due.value_or(scheduler_.now()));
  // The next step is scheduled after this step's own ends, so that a node which is due back at that
  // moment is back first.
  if (progress.has_steps_left()) fall_due_at(scheduler_.now() + event.every, progress);
}

void EventScheduler::end_step(EventProgress& progress, EventRecord& record) {
  if (--progress.steps_under_way == 0 && !progress.has_steps_left()) finish(progress, record);
}

/// What was to follow an event that is stopped never begins.
void EventScheduler::finish(EventProgress& progress, EventRecord& record) {
  record.end = scheduler_.now();
  conclude(progress, record);
  progress.moved = {};
  const auto index = static_cast<std::size_t>(&progress - events_.data());
  for (EventProgress& next : events_) {
    if (next.event.after == index && !record.stopped_at) fall_due_at(scheduler_.now() + next.event.at, next);
  }
}

void EventScheduler::conclude(EventProgress& progress, EventRecord& record) {
  if (record.tier) record.keys_moved = record.traffic_moved = 0;
  if (key_movement_) key_movement_->conclude(record, progress.event.tier, progress.moved);
}

ClusterState EventScheduler::state_at(Time time) const {
  ClusterState state = cluster_.state();
  throttles_.describe(time, state);
  state.settings = settings_.in_force();
  return state;
}

void EventScheduler::list_events(Recording& recording) const {
  for (const EventProgress& progress : events_) {
    if (progress.record) recording.events.push_back(*progress.record);
  }
  std::ranges::copy(failover_.promotions(), std::back_inserter(recording.events));
}

void EventScheduler::report(Recording& recording) {
  for (EventProgress& progress : events_) {
    if (progress.record && !progress.record->end) conclude(progress, *progress.record);
  }
  list_events(recording);
  if (key_movement_) recording.ownership = key_movement_->take_ownership();
}

}  // namespace stampede
