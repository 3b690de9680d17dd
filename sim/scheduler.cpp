#include "sim/scheduler.hpp"

#include <stdexcept>
#include <utility>

namespace stampede {

Scheduler::Scheduler(Duration spacing, Time end, Time start)
    : now_(start),
      end_(end),
      events_(spacing),
      sampling_(add_timer<&Scheduler::take_action>(*this, Phase::sampling)),
      control_(add_timer<&Scheduler::take_action>(*this, Phase::control)) {
  action_times_.push(Time::max());
}

Scheduler::Timer Scheduler::add_handler(Handler handler, Phase phase) {
  const std::size_t first = static_cast<std::size_t>(phase) * kTimersInPhase;
  for (std::size_t kind = first; kind < first + kTimersInPhase; ++kind) {
    if (handlers_[kind].owner != nullptr) continue;
    handlers_[kind] = handler;
    return static_cast<Timer>(kind);
  }
  throw std::logic_error("a phase of the scheduler has too many timers");
}

/// The end of a trace is not known in advance, so an action checks it again when its time comes.
void Scheduler::at(Time time, Action action) {
  if (time >= end_) return;
  add_action(control_, time, [this, action = std::move(action)] {
    if (now_ < end_) action();
  });
}

void Scheduler::sample_at(Time time, Action action) { add_action(sampling_, time, std::move(action)); }

void Scheduler::add_action(Timer timer, Time time, Action action) {
  const Slot slot = actions_.acquire();
  actions_[slot] = std::move(action);
  action_times_.push(time);
  set(timer, time, slot);
}

void Scheduler::take_action(Slot slot) {
  const Action action = std::move(actions_[slot]);
  actions_.release(slot);
  action_times_.pop();
  ++actions_taken_;
  action();
}

}  // namespace stampede
