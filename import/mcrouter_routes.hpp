#pragma once

#include <string>
#include <vector>

#include "base/json_document.hpp"
#include "import/import_file.hpp"

namespace stampede {

/// A pool as one route uses it.
struct PoolUse {
  const JsonNode* pool = nullptr;
  std::string name;
  /// This holds the route's settings of the hash, if it has any.
  const JsonNode* hash = nullptr;
  /// The route does not hash, but takes each server of the pool as a destination of its own.
  bool is_each_server = false;
  std::string key_prefix;
  /// The route sets or limits the TTL of what it stores to this many seconds, unless it is 0.
  double exptime = 0;
};

/// The way in which a request reaches its pools.
struct RoutePlan {
  enum class Order : std::uint8_t { only, failover, miss_failover, by_client, random, all };

  const JsonNode* route = nullptr;
  Order order = Order::only;
  std::vector<PoolUse> uses;
};

/// Returns the plans that an operation, such as "get", takes in mcrouter's configuration. There are
/// several if a key's prefix chooses among them. Throws an `InputError` for a route that it cannot follow.
std::vector<RoutePlan> route_plans(const ImportFile& file, const JsonNode& root, std::string_view operation);

/// Returns the text of an object's member, or nothing if it has none.
std::string text_at(const JsonNode& object, std::string_view member);
void refuse_if_macro(const ImportFile& file, const JsonNode& node);

}  // namespace stampede
