#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "results/judgement/analysis.hpp"

namespace stampede {

/// The control of several runs that differ only in their events. Threads may share it.
class SharedControl {
 public:
  /// The first caller makes the control while any others wait. If that throws, the next caller tries again.
  const JudgedRun& get(const std::function<JudgedRun()>& make) {
    const std::scoped_lock lock(mutex_);
    if (!run_) run_ = make();
    return *run_;
  }

 private:
  std::mutex mutex_;
  std::optional<JudgedRun> run_;
};

}  // namespace stampede
