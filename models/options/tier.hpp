#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "models/partition/partitioner.hpp"
#include "sim/distribution.hpp"
#include "sim/station.hpp"

namespace stampede {

enum class Tier : std::uint8_t { cache, database };
inline constexpr std::array<std::string_view, 2> kTierNames{"cache", "database"};
inline constexpr std::array kTiers{Tier::cache, Tier::database};

constexpr std::string_view name_of(Tier tier) { return kTierNames[static_cast<std::size_t>(tier)]; }

/// Holds one value for each tier.
template <class Value>
struct PerTier {
  std::array<Value, 2> values{};

  Value& operator[](Tier tier) { return values[static_cast<std::size_t>(tier)]; }
  const Value& operator[](Tier tier) const { return values[static_cast<std::size_t>(tier)]; }
  bool operator==(const PerTier&) const = default;
};

using NodeId = std::uint16_t;
/// A tier has at most this many members at one time.
inline constexpr std::size_t kMostMembers = 10'000;
inline constexpr std::size_t kMostReplicas = 1000;
/// A whole run has at most this many nodes, counting every kind.
inline constexpr std::size_t kMostNodes = 65'000;

/// Returns the length of a list that has an entry for each node.
NodeId node_count(const auto& nodes) { return static_cast<NodeId>(nodes.size()); }

struct FailoverOptions {
  Duration detection{};
  Duration promotion{};
  /// Every node refuses while one shard is known to be dead, as Redis Cluster does by default.
  bool full_coverage = false;
  /// The cluster serves, and promotes a replica, only while most of its primaries are up.
  bool needs_quorum = false;
};

/// The options that the two tiers have in common.
struct TierOptions {
  /// A member without a name gets the next of `cache-1`, `cache-2` and so on. One without a zone gets the
  /// next of `zones`.
  std::vector<Member> members;
  std::vector<std::string> zones;
  Policy<PartitionerKind> partitioner;
  /// This is where the partitioner was chosen. It is reported if the partitioner refuses the members.
  Origin origin;
  StationOptions station;
  Delay service;
  /// One node's link carries this many bytes per second.
  std::optional<Bytes> bandwidth;
  /// This is the price of one node, in any currency and for any period.
  std::optional<double> price;

  /// A member that lists no replicas has this many. They trail it by `replica_lag`.
  std::uint32_t replicas = 0;
  Delay replica_lag;
  /// This is a write's service time on a replica. By default it is the same as on the primary.
  std::optional<Delay> replica_apply;
  bool replicas_serve_reads = false;
  std::optional<FailoverOptions> failover;

  std::size_t replicas_of(const Member& member) const {
    return member.replicas ? member.replicas->size() : replicas;
  }
  /// Returns the number of replicas at the start.
  std::size_t all_replicas() const {
    std::size_t count = 0;
    for (const Member& member : members) count += replicas_of(member);
    return count;
  }
  /// This also holds if only the members that join will have any.
  bool has_replicas() const { return replicas > 0 || all_replicas() > 0; }
  bool reads_replicas() const { return replicas_serve_reads && has_replicas(); }
};

}  // namespace stampede
