#pragma once

#include <functional>
#include <vector>

#include "models/analytic/item_life.hpp"
#include "workloads/keys/rank_distribution.hpp"

// These are the formulas for many keys in one LRU cache, under independent requests. They rest on Che's
// approximation (Che, Tung and Wang, 2002), by which the cache holds the keys that were used within one time,
// its horizon.

namespace stampede {

/// Joins the ranks into classes, within which a key has at least this share of the first one's requests.
std::vector<KeyClass> coarse_classes(const RankDistribution& ranks, double least_share_of_first);

/// Returns how many distinct keys so many requests are expected to ask for.
double distinct_keys(const RankDistribution& ranks, double requests);

/// Returns the horizon at which the items that were used within it weigh as much as the capacity, or
/// `longest` if they never do. The search tries near the `guess` first.
double horizon_for(const std::function<double(double)>& weight_within, double capacity,
                   double longest = kEternity, double guess = 1);

}  // namespace stampede
