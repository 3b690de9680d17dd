#pragma once

#include <span>
#include <vector>

#include "describe/reuse_times.hpp"
#include "workloads/keys/rank_distribution.hpp"

namespace stampede {

/// Returns classes of keys whose independent requests have the same reuse times as a family's. `curve` is
/// from `ReuseTimes`, and the family has `share` of the trace's requests.
///
/// Real keys come in bursts, which a count of each key's requests cannot show. Here a burst becomes a small
/// class of hot keys, and the keys that come only once become a large class of cold ones.
std::vector<KeyClass> fit_popularity(std::span<const MissPoint> curve, double share);

/// Returns the largest gap between an LRU cache's miss ratios on a trace, from `LruMisses`, and those on
/// as many independent requests for these classes of keys, which Che's approximation gives.
double worst_miss_ratio_gap(std::span<const KeyClass> classes, std::span<const MissPoint> lru_curve,
                            double requests);

}  // namespace stampede
