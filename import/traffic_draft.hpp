#pragma once

#include <optional>
#include <string>

#include "describe/describe.hpp"
#include "import/imported_cluster.hpp"
#include "import/server_load.hpp"

namespace stampede {

/// The traffic of one server, from MONITOR or `watch`.
struct ImportedCapture {
  std::string file;
  TraceDescription trace;
};

/// Writes the workloads and the cache's capacity, from whatever is known of one server. The other servers are
/// taken to be like it. What is not known is a guess.
void add_traffic(const std::optional<ServerLoad>& load, std::optional<ImportedCapture> capture,
                 ClusterSize size, ScenarioDraft& draft);

}  // namespace stampede
