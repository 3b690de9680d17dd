#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <queue>
#include <vector>

#include "base/units.hpp"

namespace stampede {

struct StationOptions {
  std::uint32_t concurrency = 1;
  /// Waiting jobs, past which one is turned away.
  std::uint32_t queue_limit = std::numeric_limits<std::uint32_t>::max();
  bool newest_first = false;
};

/// Some servers and one queue. A job's end is known when its service begins, so a server is only the time
/// at which it comes free, and no event is needed unless a job is waiting for it.
class Station {
 public:
  using Job = std::uint32_t;

  struct Load {
    double utilization;
    std::uint32_t queue_max;
  };

  explicit Station(const StationOptions& options) : options_(options) {}

  bool has_free_server(Time now) const {
    return free_at_.front() <= now || free_at_.size() < options_.concurrency;
  }
  bool is_idle(Time now) const { return waiting_ == 0 && has_free_server(now); }
  /// When the first server comes free, if none is.
  Time next_free() const { return free_at_.front(); }
  /// How many servers are busy.
  std::size_t busy(Time now);
  /// Takes a free server.
  void occupy(Time now, Time until);

  /// Gives the next free server to a job that would be next for it anyway, with no place in the queue. It
  /// counts as waiting until then.
  void book(Time now, Duration service);

  /// A job that has a server waits on it until then, for something else, such as a lock.
  void block(Time now, Time until);
  std::size_t blocked(Time now);

  /// The jobs in the queue.
  std::uint32_t waiting() const { return waiting_; }
  bool is_full(Time now) { return waiting_ + booked_after(now) >= options_.queue_limit; }
  /// When a job that joined the queue now would begin at the latest; `kNever` if that is not known.
  Time latest_start() const { return waiting_ == 0 && !options_.newest_first ? next_free() : kNever; }
  void enqueue(Job job, Time now);
  Job dequeue();
  /// Takes a waiting job out of the queue. Quick for one that has waited long.
  void withdraw(Job job);

  /// The load from the last call until now.
  Load take_load(Time now);

 private:
  std::uint32_t booked_after(Time now);
  void add_server(Time until);
  void replace_first(Time until);

  StationOptions options_;
  std::vector<Time> free_at_{Time{}};  // a heap, earliest first, of the servers used so far
  std::uint32_t waiting_ = 0;
  std::uint32_t queue_max_ = 0;
  double booked_nanos_ = 0;  // service that no load has reported yet, some of it in the future
  Time reported_until_{};
  std::deque<Job> queue_;
  std::deque<Time> bookings_;  // when each begins
  std::priority_queue<Time, std::vector<Time>, std::greater<>> blocked_until_;
};

}  // namespace stampede
