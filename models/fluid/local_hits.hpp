#pragma once

#include <vector>

#include "models/fluid/population.hpp"

namespace stampede {

/// What the clients' own caches keep from the tiers, for one workload's reads.
struct LocalHits {
  double share = 0;
  /// This holds the share of each band's reads that passes them. It is empty if all do.
  std::vector<double> passed;
};

/// The clients' own caches. They are small and short-lived, so they are taken to be in their steady state.
class LocalCacheFlow {
 public:
  explicit LocalCacheFlow(const Model& model);

  /// Settles the caches under the workloads' rates at this time.
  void settle(Time time);
  const LocalHits& of(WorkloadId workload) const { return hits_[workload]; }

 private:
  /// The keys of some workloads, and what one client sends for all of them together.
  struct SharedKeys {
    std::vector<WorkloadId> workloads;
    std::vector<KeyBand> bands;
    KeyRates rates;
  };

  /// Returns whether any rate has changed enough to matter.
  bool update_rates(Time time);
  double horizon() const;
  LocalHits hits_of(const SharedKeys& keys, double horizon) const;

  const Model& model_;
  std::vector<SharedKeys> keys_;
  std::vector<LocalHits> hits_;
};

}  // namespace stampede
