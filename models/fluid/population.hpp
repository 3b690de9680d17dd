#pragma once

#include <vector>

#include "models/fluid/key_cycle.hpp"
#include "models/options/model.hpp"

namespace stampede {

/// Keys that are about equally popular.
struct KeyBand {
  double keys;
  /// This is the share of the requests that each of these keys has.
  double share;
};

std::vector<KeyBand> key_bands_of(const WorkloadOptions& workload);

/// The keys that some workloads ask for with the same popularity.
///
/// A *span* is a number of the population's latest uses. An LRU cache holds the keys that were used within
/// some span. This is Che's approximation, counted in requests instead of seconds.
class Population {
 public:
  /// Makes a population for each set of workloads that use the cache and have the same keys in
  /// the same order.
  static std::vector<Population> all_of(const Model& model);

  const std::vector<WorkloadId>& workloads() const { return workloads_; }
  const std::vector<KeyBand>& bands() const { return bands_; }
  /// Returns what one item takes of a node's capacity.
  double item_weight() const { return item_weight_; }

  /// Returns how many items a span leaves in a cache, without those that expire under the first rate.
  double items_within(double span) const;
  double span_of(double items) const;
  /// Returns the chance that a key of this band was used or deleted within a span.
  double touched_within(const KeyBand& band, double span) const;
  /// Returns the chance that a cached key of this band is evicted, for each use by which a span is cut short.
  double eviction_chance(const KeyBand& band, double span) const;

 private:
  Population(const Model& model, std::vector<WorkloadId> workloads);

  std::vector<WorkloadId> workloads_;
  std::vector<KeyBand> bands_;
  double item_weight_;
  /// This many uses and deletes come with each use, when all the workloads are at their peaks.
  double requests_per_use_ = 1;
  /// This tabulates `items_within` at spans that are evenly spaced in their logarithm.
  std::vector<double> items_;
};

/// Returns what one request of a workload sends to the cache on average, if nothing fails.
KeyRates rates_per_request(const Model& model, WorkloadId workload);

/// Returns whether two workloads ask for the same keys with the same popularity.
bool have_same_keys(const WorkloadOptions& a, const WorkloadOptions& b);

}  // namespace stampede
