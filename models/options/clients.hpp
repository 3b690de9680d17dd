#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "models/options/cache.hpp"

namespace stampede {

inline constexpr std::uint32_t kNoLimit = std::numeric_limits<std::uint32_t>::max();

struct RetryOptions {
  /// The scenario, or a `set` event that is in force, has given a table of these options.
  bool is_given = false;
  /// This includes the first attempt.
  std::uint8_t attempts = 1;
  /// The first retry waits this long. Each further one waits twice as long, up to `max_backoff`.
  Duration backoff = std::chrono::milliseconds(50);
  Duration max_backoff = kNever;
  /// If this is set, a retry waits a random share of the backoff.
  bool jitter = true;
  /// A client's retries are limited to this share of its first attempts.
  std::optional<double> budget;
};

struct BreakerOptions {
  /// The breaker opens when this share of a batch of `queries` has failed.
  double failure_ratio = 0.5;
  std::uint32_t queries = 20;
  Duration cooldown{};
};

struct LocalCacheOptions {
  std::optional<Capacity> capacity;
  Duration ttl = kNever;
};

struct EjectionOptions {
  /// A client ejects a cache node after this many errors or timeouts in a row.
  std::uint32_t failures = 2;
  Duration retry_after{};
  /// After `retry_after`, the node is used again only once it has answered a probe.
  bool probe = false;
  /// The ejected node's keys go to the other nodes.
  bool rehash = true;
  /// All clients share one view of the nodes' health, as they do behind one proxy.
  bool shared = false;
};

/// The callers of the application.
struct UserOptions {
  Duration timeout = kNever;
  RetryOptions retry;

  bool are_patient() const { return timeout == kNever && retry.attempts == 1; }
};

struct ClientOptions {
  std::uint32_t count = 1;
  /// This is the delay of one hop, to either tier or back.
  Delay network;
  Duration timeout = kNever;
  Duration cache_timeout = kNever;
  bool late_fill = false;
  bool coalesce = false;
  /// If this is set, a write stores its value in the cache. Otherwise it deletes the cached one.
  bool updates_cache = false;
  Delay view_delay;
  RetryOptions retry;
  std::optional<BreakerOptions> breaker;
  std::optional<LocalCacheOptions> local_cache;

  /// Each client has this many workers, and lets `queue_limit` requests wait for one.
  std::uint32_t workers = kNoLimit;
  std::uint32_t queue_limit = kNoLimit;
  /// The application works on a request for this long, once it has the value.
  Delay work;
  /// Each client has this many connections to each database node.
  std::uint32_t connections = kNoLimit;
  Duration hedge_after = kNever;
  /// A read that no cache node answers fails, and does not go to the database.
  bool fails_on_cache_error = false;
  bool deletes_on_error = false;
  std::optional<EjectionOptions> ejection;
};

}  // namespace stampede
