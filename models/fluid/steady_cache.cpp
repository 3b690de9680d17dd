#include "models/fluid/steady_cache.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/root.hpp"
#include "models/analytic/popularity.hpp"

namespace stampede {
namespace {

/// Keys that are about equally popular. Their number may have a fraction, so that a root can be found for it.
struct AlikeKeys {
  double keys;
  double weight_of_one;
};

std::vector<AlikeKeys> alike_keys(const KeyFamily& family, double keys) {
  constexpr double kWidth = 0.12;
  std::vector<AlikeKeys> all;
  for (const KeyClass& one : family.classes)
    all.push_back({static_cast<double>(one.keys), one.share_of_one()});
  const double offset = family.zipf_offset;
  for (double before = 0; family.classes.empty() && before < keys; before += all.back().keys) {
    const double count = std::max(1.0, std::floor(kWidth * (before + offset)));
    const double middle = before + (std::clamp(keys - before, 1.0, count) + 1) / 2;
    all.push_back({std::min(count, keys - before), std::pow((middle + offset) / (1 + offset), -family.zipf)});
  }
  return all;
}

/// FIFO keeps every item for the same time. LFU keeps those that are used more often than once in a horizon,
/// and its noisy counters blur that line.
double steady_share(const KeyFamily& family, const KeyRates& key, double horizon, Retention retention) {
  double ttl = family.renews ? kEternity : family.ttl;
  if (retention == Retention::age) ttl = std::min(ttl, std::exchange(horizon, kEternity));
  if (retention == Retention::frequency)
    horizon = std::min(horizon * std::pow(key.uses() * horizon, 2), kEternity);
  const double stay = Stay(key, family.renews ? std::min(horizon, family.ttl) : horizon).mean(ttl);
  const double fills = family.fills ? refill_rate(key, family.delay) - key.updates : 0;
  return std::min(1.0, (fills + key.updates) * stay / (1 + fills * stay));
}

SteadyFamily with_keys(const KeyFamily& family, double keys, double horizon, Retention retention) {
  const std::vector<AlikeKeys> all = alike_keys(family, keys);
  double total = 0;
  for (const AlikeKeys& alike : all) total += alike.keys * alike.weight_of_one;
  SteadyFamily steady;
  for (const AlikeKeys& alike : all) {
    const double share = alike.weight_of_one / total;
    const double items =
        share > 1e-30 ? alike.keys * steady_share(family, family.rates * share, horizon, retention) : 0;
    steady = {steady.keys + alike.keys, steady.hit_ratio + items * share, steady.items + items};
  }
  return steady;
}

SteadyFamily steady_family(const KeyFamily& family, double horizon, Retention retention) {
  constexpr double kMostSolvedKeys = 5e11;
  if (!family.hit_ratio) return with_keys(family, family.keys, horizon, retention);
  const auto at = [&](double log_keys) { return with_keys(family, std::exp(log_keys), horizon, retention); };
  const auto shortfall = [&](double log_keys) { return *family.hit_ratio - at(log_keys).hit_ratio; };
  // Very few keys hit less often than more do, because each is deleted so often that its refills matter.
  constexpr double kStep = 0.5;
  double low = 0;
  while (low < std::log(kMostSolvedKeys) && shortfall(low) > std::max(0.0, shortfall(low + kStep)))
    low += kStep;
  return at(root_of(shortfall, low, std::log(kMostSolvedKeys), 1e-7));
}

}  // namespace

/// A cache that refuses stores keeps the keys that came first, which are as popular as those that came last.
std::optional<Retention> retention_of(std::string_view eviction) {
  if (eviction == "lru" || eviction == "none") return Retention::recency;
  if (eviction == "fifo") return Retention::age;
  return eviction == "lfu" ? std::optional(Retention::frequency) : std::nullopt;
}

SteadyCache steady_cache(const CacheLoad& load) {
  const auto weight_within = [&](double horizon) {
    double weight = 0;
    for (const KeyFamily& family : load.families)
      weight += family.item_weight * steady_family(family, horizon, load.retention).items;
    return weight;
  };
  const double horizon = horizon_for(weight_within, load.capacity);
  SteadyCache cache{.is_full = horizon < kEternity};
  double reads = 0;
  for (const KeyFamily& family : load.families) {
    cache.hit_ratio += family.rates.reads *
                       cache.families.emplace_back(steady_family(family, horizon, load.retention)).hit_ratio;
    reads += family.rates.reads;
  }
  cache.hit_ratio = ratio(cache.hit_ratio, reads).value_or(0);
  return cache;
}

}  // namespace stampede
