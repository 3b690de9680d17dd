#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "models/control/actions.hpp"

namespace stampede {

/// Starts each of the model's events at its time, rolls it through its nodes and records its progress.
class EventScheduler {
 public:
  /// Says what to do with a step that the cluster's state makes impossible, such as one that
  /// names an unknown node.
  ///
  /// A dry run refuses it. A real run meets such a step only if a migration, whose length the dry run cannot
  /// know, has changed the order of the events. It refuses the step too, unless the event allows it to
  /// wait until another one has made it possible.
  enum class ImpossibleStep : std::uint8_t { refuse, postpone };

  struct Setup {
    /// The keys that each event moves are measured. A migration that is rehearsed or moves rows needs this.
    bool measures_movement = false;
    ImpossibleStep impossible_step = ImpossibleStep::refuse;
    Rehearsal rehearsal;
    /// This is called whenever a `set` event has changed the backend's model, or the clients have changed.
    std::function<void()> on_settings_changed = [] {};
  };

  EventScheduler(const Model& initial, Backend& backend, const KeySample& key_sample, Setup setup);

  /// Notes who owns the keys at the start, even if no event will move them.
  void note_initial_ownership(Tier tier) {
    if (key_movement_) key_movement_->begin(tier);
  }
  const Policy<RebalanceKind>& last_rebalance(Tier tier) const { return membership_.last_rebalance(tier); }
  const Throttles& throttles() const { return throttles_; }
  /// Returns the cluster as it is now, with the shares that its throttles admit at `time`.
  ClusterState state_at(Time time) const;
  /// Takes the latest readings, and acts on the gates that they open or close. Without any, as in a dry run
  /// that refuses impossible steps, no event waits or stops.
  void review(Time now, Readings readings);
  /// Returns whether a reading could change anything.
  bool is_watching() const { return std::ranges::any_of(events_, &EventProgress::is_watched); }

  /// Adds the events that have begun so far.
  void list_events(Recording& recording) const;
  /// Adds the events that began, and the ownership after each. Call it when the recording ends.
  void report(Recording& recording);

 private:
  struct EventProgress {
    const EventOptions& event;
    std::optional<EventRecord> record;
    std::vector<NodeId> nodes;
    std::size_t size = 0;
    std::size_t taken = 0;
    std::size_t steps_under_way = 0;
    MovedKeys moved;
    Pace pace;
    std::vector<ClientFleet::Seat> seats;
    /// Its latest step fell due at this time.
    std::optional<Time> due;
    bool is_waiting = false;

    bool is_stopped() const { return record && record->stopped_at; }
    bool has_steps_left() const { return !record || (taken < size && !is_stopped()); }
    bool is_watched() const { return due && event.has_gates() && has_steps_left(); }
  };

  void fall_due_at(Time time, EventProgress& progress);
  void fall_due(EventProgress& progress);
  bool may_go_on(const EventOptions& event) const;
  bool must_stop(const EventOptions& event) const;
  void stop(EventProgress& progress);
  EventRecord& open_record(EventProgress& progress);
  void advance(EventProgress& progress);
  void begin(EventProgress& progress);
  void step(EventProgress& progress, EventRecord& record);
  void end_step(EventProgress& progress, EventRecord& record);
  void finish(EventProgress& progress, EventRecord& record);
  void conclude(EventProgress& progress, EventRecord& record);

  Scheduler& scheduler_;
  Cluster& cluster_;
  Throttles throttles_;
  std::optional<KeyMovement> key_movement_;
  Membership membership_;
  Failover failover_;
  LiveSettings settings_;
  Actions actions_;
  std::vector<EventProgress> events_;
  ImpossibleStep impossible_step_;
  Duration duration_;
  Readings readings_;
  std::vector<EventProgress*> postponed_;
};

}  // namespace stampede
