#pragma once

#include "import/cluster_load.hpp"
#include "import/popularity_solver.hpp"
#include "scenario/draft.hpp"

namespace stampede {

/// Writes the settings of the cache's nodes that their dumps give, and returns the cache that the workloads
/// have to explain.
ObservedCache add_servers(const ClusterLoad& load, double query_seconds, ScenarioDraft& draft);

/// Returns the busy share of the busiest server's threads, or 0 if the dumps do not give it.
double busiest_utilization(const ClusterLoad& load);

}  // namespace stampede
