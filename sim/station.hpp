#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <queue>
#include <vector>

#include "base/units.hpp"
#include "sim/recent_times.hpp"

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

  bool has_free_server(Time now) const { return next_free_ <= now; }
  bool is_idle(Time now) const { return waiting_ == 0 && has_free_server(now); }
  /// When the first server comes free, if none is; otherwise a time that has passed.
  Time next_free() const { return next_free_; }
  /// How many servers are busy.
  std::size_t busy(Time now);
  /// Takes a free server.
  void occupy(Time now, Time until);

  /// When a job that came now would begin, if the queue is empty.
  Time soonest_start(Time now) const { return std::max(now, next_free_); }
  /// Serves such a job, with no place in the queue. It counts as waiting until it begins.
  void book(Time now, Duration service);

  /// A job that has a server waits on it until then, for something else, such as a lock.
  void block(Time now, Time until);
  std::size_t blocked(Time now);

  /// The jobs in the queue.
  std::uint32_t waiting() const { return waiting_; }
  bool is_full(Time now) const { return are_waiting(options_.queue_limit, now); }
  /// When a job that joined the queue now would begin at the latest; `kNever` if that is not known.
  Time latest_start() const { return waiting_ == 0 && !options_.newest_first ? next_free() : kNever; }
  void enqueue(Job job, Time now);
  Job dequeue();
  /// Takes a waiting job out of the queue. Quick for one that has waited long.
  void withdraw(Job job);

  /// The load from the last call until now.
  Load take_load(Time now);

 private:
  /// Whether at least so many are, in the queue or booked.
  bool are_waiting(std::uint32_t count, Time now) const {
    return waiting_ >= count || bookings_.are_ahead(count - waiting_, now);
  }
  void note_wait(Time now);
  void take_server(Time now, Time start, Time until);
  void take_one_of_several(Time now, Time until);
  void tidy(Time now);
  void replace_first(Time until);

  StationOptions options_;
  Time next_free_{};
  // When each server that was used lately comes free. With servers to spare the order does not matter, so it
  // is a heap, earliest first, only when few are, and always when it lists them all.
  std::vector<Time> free_at_{Time{}};
  bool is_heap_ = true;
  std::size_t services_until_tidy_ = 1;
  std::uint32_t waiting_ = 0;
  std::uint32_t queue_max_ = 0;
  double booked_nanos_ = 0;  // service that no load has reported yet, some of it in the future
  Time reported_until_{};
  std::deque<Job> queue_;
  RecentTimes bookings_;  // when each begins
  std::priority_queue<Time, std::vector<Time>, std::greater<>> blocked_until_;
};

}  // namespace stampede
