#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "import/nginx_syntax.hpp"

namespace stampede {

/// Describes how nginx treats an upstream's servers, from the directives around the first place that passes
/// requests to it.
struct NginxProxying {
  /// A request is tried on at most this many servers. With 0 there is no limit.
  int tries = 0;
  bool is_memcached = false;
  std::optional<double> read_timeout_seconds;
};

NginxProxying nginx_proxying(const ImportFile& file, std::span<const NginxStatement> statements,
                             std::string_view upstream);

/// Reads a time such as "10", "500ms" or "1m30s" as seconds.
double nginx_seconds(const Origin& origin, std::string_view text);

}  // namespace stampede
