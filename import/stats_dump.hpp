#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/import_file.hpp"

namespace stampede {

/// A cache server's counters, either as totals since it started or as rates per second.
struct ServerCounters {
  /// These count every lookup of a key, also that of a command which only asks about it.
  double hits = 0;
  double misses = 0;
  /// These are EXISTS, and the commands that ask for a key's TTL or type.
  double existence_checks = 0;
  double other_checks = 0;
  /// memcached counts `touch` and `gat` together.
  double touch_hits = 0;
  double touch_misses = 0;
  /// These are the reads that start a TTL again.
  double renewing_reads = 0;
  /// These store a whole value, and include the fills.
  double stores = 0;
  /// These add to a hash, list or set, which may be a piece of a fill.
  double pieces = 0;
  double deletes = 0;
  /// These are increments, pops, changes of a TTL and the like.
  double changes = 0;
  double evictions = 0;
  double expirations = 0;
  double cpu_seconds = 0;
  double commands = 0;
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
  ServerCounters totals;
  /// This is Redis's own count of its commands a second at that moment, or 0.
  double recent_commands = 0;
  /// This is the server's address or, as ":6379", its port, if the dump says.
  std::string address;
  ServerContents contents;
  bool is_of_replica = false;
  /// Other servers may have the same identity, as containers do that started in the same second.
  bool may_share_identity = false;
};

// A file may hold several dumps, one after another.
std::vector<StatsDump> read_redis_info(const ImportFile& file);
std::vector<StatsDump> read_memcached_stats(const ImportFile& file);

}  // namespace stampede
