#pragma once

#include <optional>
#include <span>

#include "import/captured_traffic.hpp"
#include "scenario/draft.hpp"

namespace stampede {

/// This is the mean time of a query where no file gives one.
inline constexpr double kGuessedQuerySeconds = 0.005;

/// Writes the traffic and the cache's capacity where there are no dumps.
void guess_traffic(std::span<const ImportedCapture> captures, std::span<const TopologyServer> servers,
                   ScenarioDraft& draft);

/// Writes what no file says of the database.
void guess_database(std::optional<double> query_seconds, ScenarioDraft& draft);

}  // namespace stampede
