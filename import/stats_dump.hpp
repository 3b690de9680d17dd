#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/import_file.hpp"

namespace stampede {

/// A cache server's counters, either as totals since it started or as rates per second.
struct ServerActivity {
  double hits = 0;
  double misses = 0;
  /// These include the fills.
  double stores = 0;
  double deletes = 0;
  double increments = 0;
  double evictions = 0;
  double expirations = 0;
};

/// The contents and the settings of a cache server.
struct ServerContents {
  double items = 0;
  /// This is the memory that the items take, with the server's overhead for each.
  double bytes = 0;
  /// This is 0 if there is no limit.
  double most_bytes = 0;
  /// This is the items' mean remaining TTL in seconds. It is 0 unless most items have a TTL.
  double mean_ttl_left = 0;
  double threads = 1;
  double replicas = 0;
  /// This is Redis's `maxmemory_policy`.
  std::string eviction_policy;
  bool has_expiring_items = false;
  bool is_in_redis_cluster = false;
  bool is_memcached = false;
  /// Redis's default INFO does not count the commands by kind.
  bool counts_writes = true;
};

/// One reply to Redis's INFO or to memcached's `stats`.
struct StatsDump {
  Origin origin;
  /// Two dumps with the same identity are of the same process.
  std::string identity;
  /// The server started this many seconds ago.
  double uptime = 0;
  /// This is the server's clock in seconds, if it is finer than `uptime`.
  std::optional<double> clock;
  ServerActivity totals;
  ServerContents contents;
  bool is_of_replica = false;
  /// Other servers may have the same identity, as containers do that started in the same second.
  bool may_share_identity = false;
};

// A file may hold several dumps, one after another.
std::vector<StatsDump> read_redis_info(const ImportFile& file);
std::vector<StatsDump> read_memcached_stats(const ImportFile& file);

}  // namespace stampede
