#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/units.hpp"
#include "workloads/trace/entry.hpp"
#include "workloads/trace/trace.hpp"

namespace stampede {

/// Gives a file's entries in the file's order. With `all_reads` it gives each as one read, and leaves
/// operations, counts and TTLs unread; with `paced` it leaves times unread.
class FormatReader : public EntrySource {
 public:
  virtual bool has_times() const { return true; }
  virtual bool has_operations() const { return true; }
  /// Returns whether a TTL may come in a command of its own, after the one that stored the value.
  virtual bool has_expire_commands() const { return false; }
};

/// Says what a format's records are.
enum class TraceOrigin : std::uint8_t {
  /// They may be an application's requests, or a cache's commands.
  unknown,
  /// They are a cache's commands, without their outcomes.
  cache_commands,
  /// They are a cache's commands, and show which reads missed.
  cache_outcomes,
};

struct TraceFormat {
  std::string_view name;
  std::unique_ptr<FormatReader> (*open)(const TraceOptions&);
  TraceOrigin origin = TraceOrigin::unknown;
  /// Times may be this far out of order, unless the user says otherwise.
  Duration reorder = std::chrono::seconds{5};
  bool takes_columns = false;
  bool has_flushes = false;
};

std::span<const TraceFormat> trace_formats();
const TraceFormat& format_of(const TraceOptions& options);

// Each reader is defined in the file that has its format's name.
std::unique_ptr<FormatReader> open_csv(const TraceOptions& options);
std::unique_ptr<FormatReader> open_keys(const TraceOptions& options);
std::unique_ptr<FormatReader> open_twitter(const TraceOptions& options);
std::unique_ptr<FormatReader> open_meta_kv(const TraceOptions& options);
std::unique_ptr<FormatReader> open_oracle_general(const TraceOptions& options);
std::unique_ptr<FormatReader> open_redis_monitor(const TraceOptions& options);
std::unique_ptr<FormatReader> open_memcached_watch(const TraceOptions& options);

}  // namespace stampede
