#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "models/options/model.hpp"

namespace stampede {

/// Applies `set` events to the model that a run's parts read their settings from. Where two change the same
/// setting, the later one holds, and the earlier one holds again when the later one ends.
class LiveSettings {
 public:
  using Changes = std::vector<std::shared_ptr<const SettingsChange>>;

  /// `live` already has the changes that are `in_force`. `on_change` is called after each further one, and
  /// after each change of the clients.
  LiveSettings(const Model& initial, Model& live, Changes in_force, std::function<void()> on_change)
      : initial_(initial), live_(live), in_force_(std::move(in_force)), on_change_(std::move(on_change)) {}

  void begin(const std::shared_ptr<const SettingsChange>& change) {
    in_force_.push_back(change);
    change->apply_to(live_);
    on_change_();
  }

  void end(const std::shared_ptr<const SettingsChange>& change) {
    std::erase(in_force_, change);
    for (const SettingsChange::Copier& copy : change->copiers) copy(live_, initial_);
    for (const auto& other : in_force_) other->apply_to(live_);
    on_change_();
  }

  /// Settings that are for each client need the count to be at least 1.
  void set_clients(std::uint32_t count) {
    live_.clients.count = std::max(count, 1U);
    on_change_();
  }

  const Changes& in_force() const { return in_force_; }

 private:
  const Model& initial_;
  Model& live_;
  Changes in_force_;
  std::function<void()> on_change_;
};

}  // namespace stampede
