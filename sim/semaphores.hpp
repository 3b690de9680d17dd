#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/scheduler.hpp"

namespace stampede {

/// A row of counting semaphores with one limit, each with a first-in, first-out queue of jobs. Unlike a
/// `Station`'s server, a permit is held until it is released.
class Semaphores {
 public:
  /// `on_turn` is given each job that has waited, once it holds its permit. That is always an event of its
  /// own. The limit may change, after which `wake_all` must be called.
  Semaphores(Scheduler& scheduler, const std::uint32_t& limit, std::function<void(Slot)> on_turn);
  Semaphores(const Semaphores&) = delete;
  Semaphores& operator=(const Semaphores&) = delete;

  /// Adds a semaphore, and returns its index.
  std::uint32_t add();

  /// Returns whether a job that came now would get a permit at once.
  bool is_free(std::uint32_t index) {
    return semaphores_[index].waiting == 0 && has_permit(semaphores_[index]);
  }
  /// These two take a permit at once, even beyond the limit.
  void acquire(std::uint32_t index) { ++semaphores_[index].held; }
  void acquire_until(std::uint32_t index, Time release);
  void release(std::uint32_t index);

  void wait(std::uint32_t index, Slot job);
  std::uint32_t waiting(std::uint32_t index) const { return semaphores_[index].waiting; }
  void wake_all();

  /// Returns whether no job waits and every permit from `acquire` has been released.
  bool is_idle() const;

 private:
  struct Semaphore {
    std::uint32_t held = 0;
    std::uint32_t waiting = 0;
    Slot first = kNoSlot;
    Slot last = kNoSlot;
    /// The next event for the queue is due at this time. Any other event for it is out of date.
    Time wake_at = kNever;
    /// The permits of `acquire_until` come back at these times. Past times are dropped only when
    /// room is needed.
    std::vector<Time> releases;
  };

  bool has_permit(Semaphore& semaphore) const {
    if (semaphore.held + semaphore.releases.size() >= limit_) drop_released(semaphore);
    return semaphore.held + semaphore.releases.size() < limit_;
  }
  void drop_released(Semaphore& semaphore) const;
  void schedule_wake(std::uint32_t index);
  void wake(std::uint32_t index);

  Scheduler& scheduler_;
  const std::uint32_t& limit_;
  std::function<void(Slot)> on_turn_;
  Scheduler::Timer timer_;
  std::vector<Semaphore> semaphores_;
  /// This holds the job behind each one that waits.
  Column<Slot> next_;
};

}  // namespace stampede
