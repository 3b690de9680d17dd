#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stampede {

enum class Operation : std::uint8_t {
  read,
  write,
  remove,
  increment,
  reserve,
  /// This loads one cache node and never the database, as a counter, a queue or a lock in the cache does.
  cache_only,
  /// A touch marks a cached item as recently used and may change its TTL, as EXPIRE does. It never reaches
  /// the database, and is neither a read nor a write. Only traces have it.
  touch,
  /// A flush empties the server at which a trace was captured. It is no request, and reaches no client.
  flush,
};

/// These are the names that a scenario's `mix` uses, in the order of `Operation`.
inline constexpr std::array<std::string_view, 6> kOperationNames{"read",      "write",   "delete",
                                                                 "increment", "reserve", "cache_only"};

}  // namespace stampede
