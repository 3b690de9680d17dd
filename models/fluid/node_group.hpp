#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/fluid/cohort.hpp"

namespace stampede {

/// Records the cumulative number of each population's uses over time.
class UseHistory {
 public:
  /// Before 0 s the populations were used at these rates.
  explicit UseHistory(std::vector<double> earlier_rates);

  /// Adds a step that ends at this time.
  void add(double time, std::span<const double> uses);
  double between(std::size_t population, double from, double to) const;

 private:
  double by(std::size_t population, double time) const;

  std::vector<double> earlier_rates_;
  std::vector<double> times_{0};
  /// This is indexed by population, and then by time.
  std::vector<std::vector<double>> uses_;
};

/// A cohort as one group of nodes holds it.
struct Holding {
  Cohort cohort;
  std::size_t population;
  /// The cohort has this share of the population's keys.
  double share = 0;
  /// The nodes stopped getting requests for the cohort's keys at this time.
  double abandoned_at = kEternity;
  /// Until `fallback_until`, a miss reads through to these items on the keys' old nodes.
  std::shared_ptr<Holding> fallback;
  double fallback_until = 0;
  /// If this is set, the holding has been merged into that one, and its other fields mean nothing.
  std::shared_ptr<Holding> merged_into;

  bool is_served() const { return abandoned_at == kEternity; }
};

/// Cache nodes that are so alike that they are taken as one LRU cache with all their capacity.
struct NodeGroup {
  std::size_t nodes = 0;
  bool is_gutter = false;
  /// The group's nodes last lost their items at this time.
  double emptied_at = -2 * kEternity;
  /// This is Che's characteristic time: the age past which the group evicted items in the last step.
  double horizon = kEternity;
  std::vector<std::shared_ptr<Holding>> holdings;

  bool is_serving() const;
  /// Returns the greatest span that the group holds, summed over the populations.
  double depth() const;
  double keys_per_node() const;
  double items() const;

  /// Evicts the oldest items, until the rest fit.
  void evict(double node_capacity, const UseHistory& history, double now);
  /// Drops the holdings that have no keys or items left, and merges those that are most alike.
  void compact();
};

}  // namespace stampede
