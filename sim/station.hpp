#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <vector>

#include "base/units.hpp"
#include "sim/gauge.hpp"
#include "sim/recent_times.hpp"

namespace stampede {

struct StationOptions {
  std::uint32_t concurrency = 1;
  /// A job is rejected if this many are already waiting.
  std::uint32_t queue_limit = std::numeric_limits<std::uint32_t>::max();
  bool newest_first = false;
};

/// Some servers and one queue. As a rule a job's end is known when its service begins, so a server is only
/// the time at which it comes free, and no event is needed unless a job is waiting for it.
class Station {
 public:
  using Job = std::uint32_t;

  struct Load {
    double utilization;
    std::uint32_t queue_max;
    /// This is the time that jobs have spent waiting for a server, added up.
    double wait_nanos = 0;
  };

  explicit Station(const StationOptions& options) : options_(options), servers_(options.concurrency) {}

  /// Services that are under way go on, even if there are now fewer servers than they take.
  void set_options(const StationOptions& options, Time now);

  bool has_free_server(Time now) const { return next_free_ <= now; }
  bool is_idle(Time now) const { return waiting_ == 0 && has_free_server(now); }
  /// Returns when the first server comes free, or a time in the past if one is free now.
  Time next_free() const { return next_free_; }

  /// Takes a free server.
  void occupy(Time now, Time until);
  /// Counts a service in the utilization, and takes no server for it.
  void count_busy(Duration service) { booked_nanos_ += static_cast<double>(service.count()); }
  /// Takes a free server for a job whose end is not known, until `release`.
  void hold(Time now);
  void release(Time now);

  /// Returns when a job that came now would begin, if the queue is empty.
  Time soonest_start(Time now) const { return std::max(now, next_free_); }
  /// Returns how long that job would wait. The processor could not predict a branch here, so there is none.
  Duration wait_at(Time now) const {
    const std::int64_t ahead = (next_free_ - now).count();
    return Duration(ahead & ~(ahead >> 63));
  }
  /// Serves a job from `soonest_start` on, without putting it in the queue. It counts as waiting
  /// until it begins.
  void book(Time now, Duration service);

  /// Notes that a job which holds a server waits until this time for something else, such as a lock.
  void block(Time now, Time until);
  /// Works like `block`, for jobs whose wait has no known end.
  void add_blocked(int change) { blocked_open_ended_ += change; }
  std::size_t blocked(Time now);

  /// Returns the jobs in the queue.
  std::uint32_t waiting() const { return waiting_; }
  bool is_full(Time now) const { return are_waiting(options_.queue_limit, now); }

  void enqueue(Job job, Time now);
  Job dequeue(Time now);
  /// Returns the job that is likely to be served after so many others. Only speed may depend on it.
  std::optional<Job> next_but(std::uint32_t others) const {
    return waiting_ > kLongQueue && !options_.newest_first ? std::optional(queue_[others]) : std::nullopt;
  }
  /// Takes a waiting job out of the queue. That is quick for one that has waited long.
  void withdraw(Job job, Time now);

  /// Returns the load from the last call until now.
  Load take_load(Time now);

 private:
  static constexpr std::uint32_t kLongQueue = 256;

  /// Returns whether at least `count` jobs are waiting, in the queue or booked.
  bool are_waiting(std::uint32_t count, Time now) const {
    return waiting_ >= count || bookings_.are_ahead(count - waiting_, now);
  }
  void note_wait(Time now);
  void take_server(Time now, Time start, Time until);
  void take_one_of_several(Time now, Time until);
  void tidy(Time now);
  void recount_servers(Time now);
  void replace_first(Time until);

  StationOptions options_;
  /// These are the servers that are not held.
  std::uint32_t servers_;
  Time next_free_{};
  // This holds when each recently used server comes free. With servers to spare the order does not matter. So
  // it is a heap, earliest first, only when few servers are spare, and always when it lists them all.
  std::vector<Time> free_at_{Time{}};
  bool is_heap_ = true;
  std::size_t services_until_tidy_ = 1;
  std::uint32_t waiting_ = 0;
  std::uint32_t queue_max_ = 0;
  /// This is the service that no load has reported yet. Some of it lies in the future.
  double booked_nanos_ = 0;
  Time reported_until_{};
  /// Since then, the station has had this much more server time than its present concurrency would give.
  double former_capacity_nanos_ = 0;
  Gauge held_;
  Gauge waits_;
  std::int64_t blocked_open_ended_ = 0;
  std::deque<Job> queue_;
  /// This holds when each booked job begins.
  RecentTimes bookings_;
  std::priority_queue<Time, std::vector<Time>, std::greater<>> blocked_until_;
};

}  // namespace stampede
