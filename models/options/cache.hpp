#pragma once

#include <cstdint>
#include <optional>

#include "models/options/tier.hpp"
#include "models/store/capacity.hpp"
#include "models/store/eviction/eviction.hpp"

namespace stampede {

/// The settings that decide how long an item lives.
struct Lifetime {
  Duration ttl = kNever;
  /// Each TTL is shortened by a random share up to this.
  double jitter = 0;
  /// After its TTL an item stays this long, to be served while it is refreshed.
  Duration grace{};
  /// A hit starts the TTL again.
  bool renews = false;

  Duration draw(Duration given, Random random) const {
    return jitter == 0 || given == kNever ? given : given - scaled(given, jitter * random.uniform());
  }
};

struct GutterOptions {
  std::uint32_t nodes = 1;
  Duration ttl{};
};

inline constexpr std::size_t kMostCopies = 100;

/// Says which of a key's copies a read asks first.
enum class ReadCopy : std::uint8_t { first, client, random };

struct CacheOptions : TierOptions {
  std::optional<Capacity> capacity;
  const EvictionKind* eviction = eviction_kinds().data();
  Lifetime lifetime;
  /// This is the beta of XFetch. A value of 0 turns early refresh off.
  double early_refresh = 0;
  bool leases = false;
  /// If this is set, a read stores what it has fetched from the database.
  bool fill = true;
  /// A larger value is never stored.
  std::optional<Bytes> max_item_size;
  std::uint32_t copies = 1;
  /// Every node keeps every key, also one that joins. Then `copies` is the number of nodes at the start.
  bool copies_to_all = false;
  ReadCopy read_copy = ReadCopy::first;
  std::optional<GutterOptions> gutter;
  /// This is the default of each crash and restart.
  std::optional<Duration> eject_after;

  bool has_copies() const { return copies > 1 || copies_to_all; }
};

}  // namespace stampede
