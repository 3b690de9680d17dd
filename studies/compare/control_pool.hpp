#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "studies/run/followed_run.hpp"

namespace stampede {

/// Holds the controls that a study's runs share. Each is freed when the last run that needs it has ended.
class ControlPool {
 public:
  /// Registers one run that will take this control. Every call must come before the first `take`.
  void expect(const std::string& name) { ++entries_[name].takers_left; }

  /// Threads may call this at once.
  std::shared_ptr<SharedControl> take(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_.at(name);
    std::shared_ptr<SharedControl> control = entry.control;
    if (--entry.takers_left == 0) entries_.erase(name);
    return control;
  }

 private:
  struct Entry {
    std::size_t takers_left = 0;
    std::shared_ptr<SharedControl> control = std::make_shared<SharedControl>();
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace stampede
