#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "models/application/application.hpp"

namespace stampede {

/// Settles hits on arrival. Most reads are hits that nothing can come between: no undecided call is ahead of
/// them at their node, and no action of the scheduler is due before they end. Such a read is counted at once,
/// if every feature and layer in use allows it, and the results are the same as if it had gone the whole way.
///
/// All that does not depend on the order of events is done for a whole batch of arrivals, in short loops. The
/// processor can then wait on many items in memory at once, and has few branches to predict.
class EarlyHits {
 public:
  EarlyHits(const Model& model, Backend& backend, const Application& application);

  /// Prepares for these arrivals, which must then be offered in order.
  void begin(std::span<const Arrival> batch);
  /// Returns whether the batch's arrival at this index was such a hit. The clock must be at its time.
  bool settle(const Arrival& arrival, std::size_t index);

 private:
  static constexpr std::uint64_t kNotValid = ~std::uint64_t{0};
  /// What is known of an arrival before its time.
  struct Forecast {
    Store* store;
    /// The slot that most likely holds the key, or 0 if the arrival will not be settled early.
    Slot slot;
    NodeId node;
    /// The key had an item at 0 s whose uses need no record.
    bool had_lasting;
    /// The lookup's service on a node that has not been slowed, and its round trip.
    Duration service;
    Duration round_trip;
  };

  void find_items(std::span<const Arrival> batch, std::span<const NodeId> owners);
  void draw_lookups(std::span<const Arrival> batch);
  void agree_terms();
  bool is_in_time(const Arrival& arrival, Duration latency) const;
  Duration ask_layers(EarlyHit hit) const;

  const Model& model_;
  Backend& backend_;
  const Application& application_;
  bool do_features_allow_;
  /// These are the strictest of the layers' terms, and the layers that want to be asked.
  HitTerms terms_;
  std::vector<LayerBase*> to_ask_;
  /// What was prepared holds until the scheduler's next action, which may move keys or empty a node.
  std::uint64_t valid_after_actions_ = kNotValid;
  std::uint64_t agreed_after_actions_ = kNotValid;
  Time next_action_{};
  std::array<Forecast, kBatch> forecasts_{};
};

}  // namespace stampede
