#pragma once

#include <algorithm>
#include <cassert>
#include <set>
#include <utility>

#include "base/key_index.hpp"
#include "base/units.hpp"

namespace stampede {

/// Simulates processor sharing: all running jobs advance at one pace, which may change whenever one
/// comes or goes.
///
/// It keeps a virtual time, which is the service that a job would have had if it had run all along. A job
/// ends when that reaches the job's virtual finish time, so the order in which jobs end never changes.
class SharedProcessor {
 public:
  /// A job's virtual finish time and its number, which together identify it.
  using Ticket = std::pair<double, Slot>;

  std::size_t size() const { return running_.size(); }

  /// `work` is how long the job takes at a stretch of 1.
  Ticket add(Time now, Slot job, Duration work) {
    advance(now);
    return *running_.emplace(attained_nanos_ + static_cast<double>(work.count()), job).first;
  }
  void remove(Time now, const Ticket& ticket) {
    advance(now);
    running_.erase(ticket);
    if (running_.empty()) attained_nanos_ = 0;
  }
  /// From now on, each job takes this many times as long as its work.
  void set_stretch(Time now, double stretch) {
    assert(stretch > 0);
    advance(now);
    stretch_ = stretch;
  }

  /// These return the job that ends next, and when it does so unless something changes. There must be a job.
  const Ticket& first() const { return *running_.begin(); }
  Time first_end() const {
    return std::min(since_ + from_nanos(std::max(first().first - attained_nanos_, 0.0) * stretch_), kNever);
  }

 private:
  void advance(Time now) {
    if (!running_.empty()) attained_nanos_ += static_cast<double>((now - since_).count()) / stretch_;
    since_ = now;
  }

  std::set<Ticket> running_;
  double attained_nanos_ = 0;
  double stretch_ = 1;
  Time since_{};
};

}  // namespace stampede
