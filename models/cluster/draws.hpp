#pragma once

#include <cstdint>

#include "models/cluster/call.hpp"
#include "models/cluster/node.hpp"

namespace stampede {

/// The random choices that are made for a request or a call. The numbers decide which values a seed gives.
enum class Draw : std::uint16_t {
  service = 0x000,
  network = 0x100,
  ttl = 0x200,
  early_refresh = 0x300,
  backoff = 0x402,
  replica = 0x504,
  lag = 0x600,
  copy = 0x700,
  throttle = 0x800,
  keys = 0x900,
  error = 0xa00,
  work = 0xb00,
  user_backoff = 0xc00,
  client = 0xd00,
  holder = 0xe00,
};

/// Gives each choice a generator of its own, which does not depend on the other choices that were made. So a
/// request that a run and its control treat alike has the same delays in both.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : stream_(seed, "requests") {}

  Random of(const Request& request, Draw draw) const {
    return stream_[address(request, request.attempt, draw)];
  }
  /// This generator is the same in all of a client's attempts.
  Random of_user_attempt(const Request& request, Draw draw) const {
    return stream_[address(request, 1, draw)];
  }
  /// This generator is also the same in all of a user's attempts.
  Random of_user(const Request& request, Draw draw) const { return stream_[address(request.seed, 1, draw)]; }
  Random of(const Arrival& arrival, Draw draw) const {
    return stream_[address(static_cast<std::uint32_t>(arrival.seed), 1, draw)];
  }
  /// An attempt's first call of a kind draws the same at any node. Each further one draws by its node's name,
  /// which other nodes do not change as they do its number.
  Random of(const Request& request, const Call& call, const Node& node, Draw draw) const {
    const std::uint64_t own = call.is_repeat ? node.name_hash : 0;
    return stream_[(address(request, call.attempt, draw) | address(call.kind)) ^ own];
  }

  /// Returns the generator for a choice that a client makes about a node, and not for a request.
  Random of_link(std::uint64_t link, Time now) const { return stream_[mix(link, now.count())]; }
  /// Returns the generator for the first lookup of the request that this arrival would become.
  Random of_first_lookup(const Arrival& arrival, Draw draw) const {
    return stream_[address(static_cast<std::uint32_t>(arrival.seed), 1, draw) | address(CallKind::lookup)];
  }

 private:
  static std::uint64_t address(std::uint32_t seed, std::uint64_t attempt, Draw draw) {
    return seed | attempt << 32 | static_cast<std::uint64_t>(draw) << 40;
  }
  static std::uint64_t address(const Request& request, std::uint64_t attempt, Draw draw) {
    return address(request.seed, attempt, draw) | std::uint64_t{request.user_retries} << 56;
  }
  static std::uint64_t address(CallKind kind) { return static_cast<std::uint64_t>(kind) << 40; }

  Stream stream_;
};

}  // namespace stampede
