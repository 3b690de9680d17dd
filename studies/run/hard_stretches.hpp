#pragma once

#include <vector>

#include "models/fluid/fluid_recorder.hpp"
#include "models/options/model.hpp"
#include "models/recording/recording.hpp"

namespace stampede {

/// A time in which a fluid run is most likely to be wrong.
struct HardStretch {
  Time from;
  Time until;
  /// It is the hardest of this many that are alike, such as the batches of a roll. With 0, nothing happens in
  /// it, and it stands for all the rest of the run.
  double repeats = 0;
  Time hottest_expire_at = kNever;
};

/// Returns the keys that a run looks up or writes in a second, retries included.
double lookups_of(const Model& model, const Moment& moment);

/// Returns stretches with about so many lookups in all. They are the busiest steady time, which comes last,
/// and the hardest moments of the events and of the hottest keys' expiry.
std::vector<HardStretch> hard_stretches(const Model& model, const Recording& fluid, double lookups);

}  // namespace stampede
