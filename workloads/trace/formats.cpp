#include "workloads/trace/formats.hpp"

#include <array>

#include "base/options.hpp"

namespace stampede {

std::span<const TraceFormat> trace_formats() {
  static constexpr auto kFormats = std::to_array<TraceFormat>({
      {.name = "csv", .open = open_csv, .takes_columns = true},
      {.name = "keys", .open = open_keys},
      // The traces' author sorts them again within about this window.
      {.name = "twitter",
       .open = open_twitter,
       .origin = TraceOrigin::cache_outcomes,
       .reorder = std::chrono::minutes{5}},
      {.name = "meta-kv", .open = open_meta_kv, .origin = TraceOrigin::cache_outcomes},
      {.name = "oracle-general", .open = open_oracle_general},
      {.name = "redis-monitor",
       .open = open_redis_monitor,
       .origin = TraceOrigin::cache_commands,
       .has_flushes = true},
      {.name = "memcached-watch",
       .open = open_memcached_watch,
       .origin = TraceOrigin::cache_outcomes,
       .has_flushes = true},
  });
  return kFormats;
}

const TraceFormat& format_of(const TraceOptions& options) {
  return row_named(trace_formats(), "trace format", options.format);
}

}  // namespace stampede
