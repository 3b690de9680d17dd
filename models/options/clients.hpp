#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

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

/// The ways in which a call to a cache node can fail.
enum class CallFault : std::uint8_t { refusal, timeout, error };

struct EjectionOptions {
  /// A client ejects a cache node after this many failures in a row.
  std::uint32_t failures = 2;
  /// Only these faults are failures.
  std::vector<CallFault> counts{CallFault::refusal, CallFault::timeout, CallFault::error};
  bool ejects_on_refusal = false;
  /// Calls share one connection, which a timeout closes. So all that were under way count as one failure.
  bool is_pipelined = false;
  /// A success does not end the run of failures until this long after the last one.
  Duration within{};
  /// After each failure, calls to the node fail at once for this long, and do not count.
  Duration pause{};
  /// A client ejects at most this share of the nodes.
  double most_share = 1;
  /// These are the waits before each further try of a node. The last one repeats.
  std::vector<Duration> retry_after;
  /// Each wait is made longer by a random share between these two.
  std::array<double, 2> jitter{};
  /// After `retry_after`, the node is used again only once it has answered a probe.
  bool probe = false;
  /// The ejected node's keys go to the other nodes.
  bool rehash = true;
  /// All clients share one view of the nodes' health, as they do behind one proxy.
  bool shared = false;

  /// Returns whether clients sooner or later eject a node whose every call ends in this fault.
  bool ejects_on(CallFault fault) const {
    return std::ranges::count(counts, fault) > 0 &&
           (failures < kNoLimit || (ejects_on_refusal && fault == CallFault::refusal));
  }
  Duration longest_wait() const { return scaled(std::ranges::max(retry_after), 1 + jitter.back()); }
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
  /// A call that gets no answer goes to at most this many cache nodes. By default those are the key's copies.
  std::optional<std::uint32_t> cache_tries;
  /// After a miss, a read asks the key's next copy before the database.
  bool miss_failover = false;
  std::optional<EjectionOptions> ejection;

  bool rehashes() const { return ejection && ejection->rehash; }
};

}  // namespace stampede
