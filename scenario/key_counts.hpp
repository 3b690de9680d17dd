#pragma once

#include <functional>

#include "models/options/model.hpp"
#include "scenario/field.hpp"

namespace stampede {

/// Returns the model that the file states, with `load` at 1 and only this workload's own law overridden.
using StatedModel = std::function<Model(WorkloadId)>;

/// Gives each workload with `keys = { hit_ratio = ... }` its number of keys. The model's `load` must not have
/// been applied yet.
void solve_key_counts(const Field& workloads, const StatedModel& stated, Model& model);

}  // namespace stampede
