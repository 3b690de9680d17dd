#pragma once

#include <span>

#include "import/captured_traffic.hpp"
#include "import/cluster_load.hpp"
#include "scenario/draft.hpp"

namespace stampede {

/// Writes workloads that give back the dumps' rates and hit ratio, with ranges for what they leave open.
void add_measured_traffic(const ClusterLoad& load, std::span<const ImportedCapture> captures,
                          double query_seconds, ScenarioDraft& draft);

}  // namespace stampede
