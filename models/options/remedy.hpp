#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.hpp"
#include "models/options/tier.hpp"
#include "workloads/workload.hpp"

namespace stampede {

/// The part of a request's path that a remedy changes. Remedies of different effects add up on one key.
enum class Effect : std::uint8_t { copies, local_cache, own_cache_nodes, own_database_nodes };

constexpr Effect isolating(Tier tier) {
  return tier == Tier::cache ? Effect::own_cache_nodes : Effect::own_database_nodes;
}

/// Says which of a key's copies a request goes to.
enum class Reach : std::uint8_t { original, one, all };

struct Remedy {
  Effect effect = Effect::copies;
  bool needs_cache = false;

  std::uint32_t copies = 1;
  Spread spread = Spread::none;
  Reach reads = Reach::original;
  Reach writes = Reach::original;
  /// The copies exist in the cache alone, and all stand for one row of the database.
  bool shares_row = false;
  /// Each copy is a part of the value.
  bool splits_value = false;
  /// Increments and reservations stop at a cached copy, and reach the database this often.
  std::optional<Duration> flush_every;

  Duration local_ttl{};
  std::uint32_t own_nodes = 0;

  Reach reach_of(Operation operation) const {
    if (operation == Operation::read) return reads;
    if (operation == Operation::cache_only) return Reach::original;
    if (operation == Operation::remove && reads == Reach::all) return Reach::all;
    // A counter is one number, so it changes in one place.
    const bool counts = operation == Operation::increment || operation == Operation::reserve;
    return counts && (flush_every || writes == Reach::all) ? Reach::one : writes;
  }
  /// Returns the number of pieces that the value is cut into.
  std::uint32_t pieces() const { return splits_value ? copies : 1; }
};

constexpr std::uint32_t piece_of(std::uint32_t bytes, std::uint32_t pieces) {
  return pieces == 1 ? bytes : bytes / pieces + (bytes % pieces > 0 ? 1 : 0);
}

/// A row of the table of remedies.
struct RemedyKind {
  std::string_view name;
  std::vector<OptionSpec> options;
  Remedy (*build)(const Options&);
};

/// `isolate` acts on `first_tier`, the one that requests reach first, unless it is told otherwise.
std::span<const RemedyKind> remedy_kinds(Tier first_tier);

struct DetectOptions {
  /// A key is hot if it has this share of all requests in one period.
  double share = 0;
  Duration every{};
};

/// A remedy, and the keys that get it: those listed, a workload's, or those detected.
struct HotKeyOptions {
  std::vector<std::string> keys;
  std::optional<WorkloadId> workload;
  std::optional<DetectOptions> detect;
  Time from{};
  std::string_view remedy_name;
  Remedy remedy;
};

}  // namespace stampede
