#pragma once

#include <string>
#include <string_view>

#include "tests/models/measures.hpp"

namespace stampede {

/// The example of Bronson and others (HotOS 2021): 3,000 requests a second, a database good for 300, and a
/// cache that keeps it a little under that.
inline constexpr std::string_view kNearTheEdge = R"(
  duration = "20s"
  workload = [{ rate = 3000, keys = 2000, zipf = 0 }]
  clients = { timeout = "200ms" }
  cache = { nodes = 2, ttl = "8s" }
  database = { concurrency = 3, service = "10ms" }
  event = [{ at = "2s", action = "flush" }]
)";

/// Queries take 1 ms, and never wait.
inline constexpr std::string_view kAtEase = R"(
  duration = "20s"
  workload = [{ rate = 200, arrivals = "constant", keys = 100 }]
  clients.network = "0s"
  database = { nodes = 2, service = "1ms" }
  event = [{ at = "2s", action = "slow", nodes = "all", factor = 5, duration = "3s" }]
)";

inline std::string verdict_of(const RunResult& result) {
  return std::string(name_of(result.analysis.verdict));
}

}  // namespace stampede
