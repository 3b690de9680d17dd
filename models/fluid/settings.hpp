#pragma once

#include <cmath>

#include "models/fluid/fluid_queue.hpp"

// These types hold the scenario's settings in the form that the estimate uses, with each
// workload's overrides applied.

namespace stampede {

struct WorkloadSettings {
  bool uses_cache = false;
  bool fills = false;
  bool scatters = false;
  Lifetime lifetime;
  const Delay* lookup = nullptr;
  const Delay* read_query = nullptr;
  const Delay* write_query = nullptr;
  /// This is the service time of a write on a replica of the database.
  const Delay* replica_write = nullptr;
};

/// The result points into the model.
WorkloadSettings settings_of(const Model& model, WorkloadId workload);

/// The result points into the `initial` model, in whose service time a load test is measured. `model` has the
/// settings that are in force, and `speed` is as in `ServerSettings`.
ServerSettings server_settings_of(const Model& initial, const Model& model, Tier tier, double speed);

struct ApplicationSettings {
  double user_timeout = kEternity;
  RetryOptions user_retry;
  /// These two are for each client. With no workers, nothing limits how many requests it works on.
  std::optional<double> workers;
  double queue_limit = INFINITY;
  Delay work;
  bool fails_on_cache_error = false;
};

ApplicationSettings application_of(const Model& model);

}  // namespace stampede
