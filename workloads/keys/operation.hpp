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
  /// A touch marks a cached item as recently used and may change its TTL, as EXPIRE does. It never reaches
  /// the database, and is neither a read nor a write. Only traces have it.
  touch,
  /// A flush empties the server at which a trace was captured. It is no request, and reaches no client.
  flush,
};

/// These are the names that a scenario's `mix` uses, in the order of `Operation`.
inline constexpr std::array<std::string_view, 5> kOperationNames{"read", "write", "delete", "increment",
                                                                 "reserve"};

}  // namespace stampede
