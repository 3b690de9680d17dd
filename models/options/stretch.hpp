#pragma once

#include <vector>

#include "base/units.hpp"
#include "models/options/model.hpp"
#include "workloads/schedule.hpp"

namespace stampede {

/// A part of a scenario, with what the fluid model has learnt of the time before it. Its times are the
/// scenario's.
struct Stretch {
  Model whole;
  Time from{};
  Time until{};
  /// This holds, for each workload, the share of its requests that left something in the cache for the
  /// stretch. It is empty if all did.
  std::vector<Schedule> served;
  /// This is the share of all keys that the cache held, which decides how long a migration took.
  Schedule cached_share;
  /// Each workload's hottest key expires at this time, unless it has no TTL or is written too often.
  Time hottest_expire_at = kNever;
};

/// Returns a model whose run begins and ends with the stretch. Events that begin later are left out.
Model model_of(Stretch stretch);

/// Returns whether the workload's hottest key lives to the end of its TTL, within the model's duration.
bool hottest_key_expires(const Model& model, WorkloadId workload);

}  // namespace stampede
