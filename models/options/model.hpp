#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/options/cache.hpp"
#include "models/options/clients.hpp"
#include "models/options/database.hpp"
#include "models/options/events.hpp"
#include "models/options/remedy.hpp"
#include "workloads/workload.hpp"

namespace stampede {

inline constexpr std::int64_t kMostWindows = 1'000'000;

/// A key that a scenario switches on, and that the shortcuts or the fluid model do not support.
struct Feature {
  std::string name;
  /// A cache node may serve calls ahead of the clock, and a hit may be settled when it arrives.
  bool allows_shortcuts = false;
  bool is_estimated = false;
  /// The scenario has it only because the program that it names does.
  bool is_preset = false;
};

struct Stretch;

/// The whole simulated world, as plain values.
struct Model {
  /// With `kNever`, the run lasts as long as its traces.
  Duration duration = kNever;
  Duration window{};
  /// The run is judged in time steps of this length.
  Duration step = std::chrono::seconds(1);
  /// The run is judged from this time on.
  Duration warmup{};
  /// This last part of the warm-up is the scenario proper, and only comes before what was asked for.
  Duration lead_in{};
  /// The run's 0 s is this time of the scenario. Its events may then lie before 0 s.
  Time origin{};
  /// This is null unless the model is only a stretch of its scenario.
  std::shared_ptr<const Stretch> stretch;
  std::uint64_t seed = 1;
  bool starts_warm = true;
  /// A large cache starts without listing its items. Tests turn this off, to compare the two.
  bool may_start_lazily = true;
  /// Such a cache keeps no record of hits on items that are far from eviction.
  bool may_leave_uses_unrecorded = true;

  std::vector<WorkloadOptions> workloads;
  UserOptions users;
  ClientOptions clients;
  std::optional<CacheOptions> cache;
  DatabaseOptions database;
  std::vector<EventOptions> events;
  std::vector<HotKeyOptions> hot_keys;
  std::vector<Feature> features;

  /// Returns the tier that requests reach first.
  Tier first_tier() const { return cache ? Tier::cache : Tier::database; }
  bool has(Tier tier) const { return tier == Tier::database || cache; }
  const TierOptions& tier(Tier tier) const {
    return tier == Tier::cache && cache ? static_cast<const TierOptions&>(*cache) : database;
  }
  std::uint32_t copies(Tier tier) const { return tier == Tier::cache && cache ? cache->copies : 1; }

  // These return a workload's own setting, or else its tier's. Those for the cache assume that the model
  // has a cache.
  const Delay& cache_service(WorkloadId id) const {
    return workloads[id].cache.service ? *workloads[id].cache.service : tier(Tier::cache).service;
  }
  Duration ttl(WorkloadId id) const {
    return workloads[id].cache.ttl.value_or(cache ? cache->lifetime.ttl : kNever);
  }
  bool renews(WorkloadId id) const {
    return cache && workloads[id].cache.renew.value_or(cache->lifetime.renews);
  }
  bool fills(WorkloadId id) const {
    return cache && workloads[id].cache.is_used && workloads[id].cache.fill.value_or(cache->fill);
  }
  const Delay& read_service(WorkloadId id) const {
    return workloads[id].database.service ? *workloads[id].database.service : database.service;
  }
  const Delay& write_service(WorkloadId id) const {
    if (workloads[id].database.write_service) return *workloads[id].database.write_service;
    return database.write_service ? *database.write_service : read_service(id);
  }

  /// The summary counts whole windows, so it begins at this time.
  Time counted_from() const { return (warmup + window - Duration(1)) / window * window; }

  /// Returns whether this holds of the model as it begins, or as one of its `set` events would leave it.
  bool ever(const std::function<bool(const Model&)>& holds) const;

  /// Returns the time that an answer from the first tier takes when nothing waits.
  Duration least_latency() const {
    return std::max(Duration(1000),
                    2 * clients.network.mean() + tier(first_tier()).service.mean() + clients.work.mean());
  }
  /// Returns whether anything happens that a control run would leave out.
  bool has_events() const;
  bool has_event(Action action) const {
    return std::ranges::count(events, action, &EventOptions::action) > 0;
  }
  bool has_gates() const { return std::ranges::any_of(events, &EventOptions::has_gates); }
  bool changes_clients() const { return std::ranges::any_of(events, acts_on_clients, &EventOptions::action); }
  /// Returns a bound on the clients that a run ever has. One that restarts counts as a new one.
  std::uint64_t most_clients() const;
  bool migrates(Tier tier) const {
    return std::ranges::any_of(
        events, [&](const EventOptions& event) { return event.tier == tier && event.migrates(); });
  }
  bool allows_shortcuts() const { return std::ranges::all_of(features, &Feature::allows_shortcuts); }
  bool has_trace() const;
  bool has_writes() const;
  bool has_renewals() const;
  bool may_have_values_over(Bytes size) const;
  bool may_exceed_item_size() const {
    return cache && cache->max_item_size && may_have_values_over(*cache->max_item_size);
  }
  /// Returns whether the size of a value changes anything.
  bool minds_sizes() const;
};

/// The settings that a `set` event changes.
struct SettingsChange {
  /// Copies one setting to the first model from the second.
  using Copier = std::function<void(Model&, const Model&)>;

  /// This is the scenario with the new settings, and with no events.
  Model changed;
  std::vector<Copier> copiers;
  /// Each is as "cache.ttl = 2h".
  std::vector<std::string> texts;

  void apply_to(Model& model) const {
    for (const Copier& copy : copiers) copy(model, changed);
  }
};

/// Returns how much of this capacity one of the workload's items takes, on average.
inline double item_weight(const std::optional<Capacity>& capacity, const WorkloadOptions& workload) {
  return capacity && capacity->is_bytes ? workload.value_bytes.mean() : 1;
}

/// Returns the end of a run that lasts as long as its traces. That is the end of the second or of the window
/// of their last record, whichever comes first.
constexpr Time end_after(Time last_record, Duration window) {
  constexpr Duration kSecond = std::chrono::seconds(1);
  return std::min((last_record / kSecond + 1) * kSecond, (last_record / window + 1) * window);
}

}  // namespace stampede
