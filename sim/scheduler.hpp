#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "sim/event_queue.hpp"
#include "sim/pool.hpp"

namespace stampede {

/// Simultaneous events happen in this order. Within one phase, they follow the order in which their timers
/// were added. A request that arrives at that time comes after them all.
enum class Phase : std::uint8_t { sampling, control, service, reply, timeout, start };

/// The clock of one run, and the events that are due on it. An event cannot be cancelled: its handler finds
/// out whether it still matters.
///
/// Frequent events use a timer, which calls a member function with a number of the owner's choice. Rare ones,
/// which may read or change the whole cluster, are actions.
class Scheduler {
 public:
  enum class Timer : std::uint8_t {};
  using Action = std::function<void()>;

  /// `spacing` is the usual time between two events, on which only speed depends.
  Scheduler(Duration spacing, Time end, Time start = {});
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  Time now() const { return now_; }
  /// Returns the time at which arrivals and actions stop. Timers go on until nothing is left in flight.
  Time end() const { return end_; }
  void set_end(Time end) { end_ = end; }

  /// The owner must stay where it is for as long as the scheduler runs.
  template <auto kHandler, class Owner>
  Timer add_timer(Owner& owner, Phase phase) {
    return add_handler(
        {&owner, [](void* self, std::uint32_t subject) { (static_cast<Owner*>(self)->*kHandler)(subject); }},
        phase);
  }
  void set(Timer timer, Time at, std::uint32_t subject) {
    assert(at >= now_);
    events_.push(at, static_cast<std::uint8_t>(timer), subject);
  }
  /// Simultaneous events of one timer that are set in this way are ordered by `rank`.
  void set(Timer timer, Time at, std::uint32_t subject, std::uint64_t rank) {
    assert(at >= now_);
    events_.push(at, static_cast<std::uint8_t>(timer), subject, rank);
  }

  /// Takes the action at that time, unless the run has ended by then. To keep `next_action` true, only
  /// another action or the setup of a run may call this.
  void at(Time time, Action action);
  /// Works like `at`, for an action that only measures. It comes first, and is also taken at the run's end.
  void sample_at(Time time, Action action);
  /// No action is taken before this time.
  Time next_action() const { return action_times_.top(); }
  std::uint64_t actions_taken() const { return actions_taken_; }

  /// Handles every event that is due by then. The clock stays at the last of them.
  void run_until(Time limit) {
    while (events_.is_any_due(limit)) handle_next();
  }
  void advance_to(Time time) {
    assert(time >= now_);
    run_until(time);
    now_ = time;
  }
  /// Moves the clock to a time before which nothing is due, and leaves what is due then.
  void skip_to(Time time) {
    assert(time >= now_ && !events_.is_any_due(time - Duration(1)));
    now_ = time;
  }
  void drain() { run_until(EventQueue::kEndOfTime); }

 private:
  static constexpr std::size_t kPhases = static_cast<std::size_t>(Phase::start) + 1;
  static constexpr std::size_t kTimersInPhase = 16;

  struct Handler {
    void* owner = nullptr;
    void (*call)(void*, std::uint32_t) = nullptr;
  };

  void handle_next() {
    const EventQueue::Due event = events_.pop();
    now_ = event.at;
    const Handler& handler = handlers_[event.kind];
    handler.call(handler.owner, event.subject);
  }
  Timer add_handler(Handler handler, Phase phase);
  void add_action(Timer timer, Time time, Action action);
  void take_action(Slot slot);

  Time now_;
  Time end_;
  EventQueue events_;
  std::array<Handler, kPhases * kTimersInPhase> handlers_{};
  Pool<Action> actions_;
  std::priority_queue<Time, std::vector<Time>, std::greater<>> action_times_;
  std::uint64_t actions_taken_ = 0;
  Timer sampling_;
  Timer control_;
};

}  // namespace stampede
