#pragma once

#include <boost/container/small_vector.hpp>

#include <span>
#include <vector>

#include "models/analytic/item_life.hpp"
#include "models/options/model.hpp"
#include "models/warm_start/past_traffic.hpp"
#include "workloads/traffic.hpp"

namespace stampede {

// In a warm start, ages and times are in seconds, and rates are per second.

/// The requests a second of each workload before 0 s. A trace has none.
using EarlierRates = std::vector<double>;

/// The traffic that some caches have seen for a long time.
class Demand {
 public:
  /// The traffic that one workload sends to the caches.
  struct Flow {
    WorkloadId workload;
    const Popularity* popularity;
    KeyRates rates;
    /// If this is off, its reads use an item that is there, and store none.
    bool fills;
    Lifetime lifetime;
    double mean_bytes;
    PastTraffic past;
    /// No item of its keys lasts longer than this, whichever workload stored it.
    double longest_life = 0;
  };

  /// What one flow sends for one key.
  struct Part {
    const Flow* flow;
    KeyRates rates;
  };
  using Parts = boost::container::small_vector<Part, 2>;

  static Demand on_tier(const Model& model, const Traffic& traffic, const EarlierRates& rates);
  /// A client's own cache sees that client's reads since it started, and drops the keys that it writes.
  static Demand on_client(const Model& model, const Traffic& traffic, const EarlierRates& rates, Duration ttl,
                          Time started);

  bool empty() const { return longest_life() == 0; }
  std::span<const Flow> flows() const { return flows_; }
  double mean_bytes() const;
  double longest_life() const;
  double requests_per_second() const;

  /// Returns how many distinct keys are expected to have been used within this age and their longest life.
  double keys_within(double age) const;
  /// Returns the age within which so many keys were used, which is Che's characteristic time. If there are
  /// not so many, it is the longest life.
  double age_of(double keys) const;

 private:
  Demand(const Model& model, std::vector<Flow> flows);

  std::vector<Flow> flows_;
};

inline KeyRates total_of(const Demand::Parts& parts) {
  KeyRates total;
  for (const Demand::Part& part : parts) total += part.rates;
  return total;
}

}  // namespace stampede
