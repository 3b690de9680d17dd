#pragma once

#include <span>
#include <string>
#include <vector>

#include "import/servers.hpp"
#include "import/stats_dump.hpp"

namespace stampede {

/// What the application does each second, as a server's counters show it.
struct ServerActivity {
  double reads = 0;
  double misses = 0;
  /// These are the stores that are no fills. They and the deletes follow a write to the database.
  double updates = 0;
  double deletes = 0;
  double cache_only = 0;
  double renewing_reads = 0;
  double evictions = 0;
  double expirations = 0;
  double cpu_seconds = 0;

  double requests() const { return reads + updates + deletes + cache_only; }
  /// Each miss is filled by one more call.
  double calls() const { return requests() + misses; }
  void add(const ServerActivity& other, double factor);
};

struct ServerLoad {
  ServerActivity per_second;
  ServerContents contents;
  /// These are the files that its dumps came from.
  std::vector<std::string> files;
  /// This is as in `StatsDump`.
  std::string address;
  /// The server has only one dump, so its rates are averages since it started.
  bool is_since_start = false;
};

/// Returns the load of each server that is no replica. Two dumps of one server give its rates by their
/// difference. Throws an `InputError` if they show no reads.
std::vector<ServerLoad> server_loads(std::vector<StatsDump> dumps, std::span<const TopologyServer> servers);

}  // namespace stampede
