#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace stampede {

/// A default that a real program gives a key of the scenario, in place of the usual one.
struct Preset {
  /// This is the key's path. All events share the path `event`.
  std::string_view key;
  /// This is TOML. An empty table switches the table on.
  std::string_view value;
  /// This says where the value is found in the program's documentation or source, or how it was measured.
  std::string_view source;
};

/// The default behaviour of a program. It has the name of the partitioner that places keys as it does.
struct Program {
  std::string_view name;
  std::vector<Preset> presets;
};

std::span<const Program> programs();

// Each of these is defined in a file of its own.
Program envoy_program();
Program libmemcached_program();
Program mcrouter_program();
Program nginx_program();
Program pymemcache_program();
Program redis_cluster_program();
Program spymemcached_program();
Program twemproxy_program();

/// memcached 1.6.18 stored a value of 1,048,000 bytes, and refused one of 1,048,577.
inline constexpr Preset kMemcachedItemSize{"cache.max_item_size", R"("1MiB")", "memcached's -I is 1m"};
/// A proxy's configuration does not say how many instances of it run, so one is assumed.
inline constexpr Preset kOneProxy{"clients.ejection.shared", "true",
                                  "all clients are taken to go through one proxy"};

}  // namespace stampede
