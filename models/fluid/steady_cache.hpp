#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "models/analytic/item_life.hpp"
#include "models/fluid/key_cycle.hpp"
#include "workloads/keys/rank_distribution.hpp"

namespace stampede {

/// Keys that follow one law of popularity, and that no other family has.
struct KeyFamily {
  /// These are the rates of all its keys together.
  KeyRates rates;
  /// If there are no classes, so many keys follow Zipf's law.
  std::vector<KeyClass> classes;
  double keys = 1;
  double zipf = 0;
  double zipf_offset = 0;
  /// If this is set, the family has as many keys as come nearest to it.
  std::optional<double> hit_ratio;
  bool fills = true;
  double ttl = kEternity;
  bool renews = false;
  /// This is what an item takes of the capacity.
  double item_weight = 1;
  FillDelay delay;

  bool operator==(const KeyFamily&) const = default;
};

/// What a full cache keeps its items by.
enum class Retention : std::uint8_t { recency, age, frequency, admission };

/// Returns nothing for an eviction policy whose steady state has no formula here.
std::optional<Retention> retention_of(std::string_view eviction);

struct CacheLoad {
  std::vector<KeyFamily> families;
  double capacity = kEternity;
  Retention retention = Retention::recency;

  bool operator==(const CacheLoad&) const = default;
};

struct SteadyFamily {
  double keys = 0;
  double hit_ratio = 0;
  double items = 0;
  /// LFU would evict these items if it sampled them.
  double unsafe_items = 0;
};

struct SteadyCache {
  std::vector<SteadyFamily> families;
  double hit_ratio = 0;
  bool is_full = false;
};

/// Returns the steady state of a whole tier, as if it were one cache whose items come and go independently.
SteadyCache steady_cache(const CacheLoad& load);

}  // namespace stampede
