#include "models/fluid/steady_cache.hpp"

#include <algorithm>
#include <cmath>

#include "base/root.hpp"
#include "models/analytic/lfu_life.hpp"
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

/// What a full cache does to its items. LRU evicts one that goes unused for the horizon, FIFO keeps each for
/// that long, and LFU samples each once in that time. Where stores are refused, the horizon stands for the
/// odds that one finds room.
struct Pressure {
  Retention retention;
  double horizon = kEternity;
  double least_safe_count = 0;
};

/// The shares of the time for which a key is cached, and for which LFU would evict it if it were sampled.
struct Presence {
  double cached;
  double unsafe = 0;
};

Presence presence(const KeyFamily& family, KeyRates key, const Pressure& pressure) {
  const double admitted =
      pressure.retention == Retention::admission ? pressure.horizon / (1 + pressure.horizon) : 1;
  key.updates *= admitted;
  double ttl = family.renews ? kEternity : family.ttl;
  double longest_unused = family.renews ? family.ttl : kEternity;
  if (pressure.retention == Retention::age) ttl = std::min(ttl, pressure.horizon);
  if (pressure.retention == Retention::recency) longest_unused = std::min(longest_unused, pressure.horizon);
  const double stay = Stay(key, longest_unused).mean(ttl);
  const double fills = family.fills ? admitted * (refill_rate(key, family.delay) - key.updates) : 0;
  const double stores = fills + key.updates;
  const double cached = std::min(1.0, stores * stay / (1 + fills * stay));
  if (pressure.retention != Retention::frequency || cached <= 0) return {cached};
  const double departures = std::max(stores * (1 - cached) / cached, 1 / kEternity);
  const LfuStay life = lfu_stay(key.uses(), departures, {pressure.horizon, pressure.least_safe_count});
  const double cycle = life.whole + 1 / stores;
  return {life.whole / cycle, life.unsafe / cycle};
}

SteadyFamily with_keys(const KeyFamily& family, double keys, const Pressure& pressure) {
  const std::vector<AlikeKeys> all = alike_keys(family, keys);
  double total = 0;
  for (const AlikeKeys& alike : all) total += alike.keys * alike.weight_of_one;
  SteadyFamily steady;
  for (const AlikeKeys& alike : all) {
    const double share = alike.weight_of_one / total;
    const Presence one = share > 1e-30 ? presence(family, family.rates * share, pressure) : Presence{0};
    steady.keys += alike.keys;
    steady.hit_ratio += alike.keys * one.cached * share;
    steady.items += alike.keys * one.cached;
    steady.unsafe_items += alike.keys * one.unsafe;
  }
  return steady;
}

SteadyFamily steady_family(const KeyFamily& family, const Pressure& pressure) {
  constexpr double kMostSolvedKeys = 5e11;
  if (!family.hit_ratio) return with_keys(family, family.keys, pressure);
  const auto at = [&](double log_keys) { return with_keys(family, std::exp(log_keys), pressure); };
  const auto shortfall = [&](double log_keys) { return *family.hit_ratio - at(log_keys).hit_ratio; };
  // Very few keys hit less often than more do, because each is deleted so often that its refills matter.
  constexpr double kStep = 0.5;
  double low = 0;
  while (low < std::log(kMostSolvedKeys) && shortfall(low) > std::max(0.0, shortfall(low + kStep)))
    low += kStep;
  return at(root_of(shortfall, low, std::log(kMostSolvedKeys), 1e-7));
}

/// Returns the pressure with the horizon at which the items just fit.
Pressure fitted(const CacheLoad& load, Pressure pressure) {
  const auto weight_within = [&](double horizon) {
    pressure.horizon = horizon;
    double weight = 0;
    for (const KeyFamily& family : load.families)
      weight += family.item_weight * steady_family(family, pressure).items;
    return weight;
  };
  pressure.horizon = horizon_for(weight_within, load.capacity);
  return pressure;
}

/// LFU evicts one of every few items that it samples, so that share of its items must be unsafe.
Pressure pressure_of(const CacheLoad& load) {
  constexpr double kHighestUnsafeCount = 16;
  const auto loses_items = [](const KeyFamily& family) {
    return family.rates.uses() > 0 && (family.ttl < kEternity || family.rates.deletes > 0);
  };
  // If no item ever makes room, the keys that came first stay. They are as popular as those that came last.
  if (load.retention == Retention::admission && std::ranges::none_of(load.families, loses_items))
    return fitted(load, {Retention::recency});
  if (load.retention != Retention::frequency) return fitted(load, {load.retention});
  const auto at = [&](double count) {
    return fitted(load, {.retention = load.retention, .least_safe_count = count});
  };
  const auto excess_unsafe = [&](double count) {
    const Pressure pressure = at(count);
    double excess = 0;
    for (const KeyFamily& family : load.families) {
      const SteadyFamily steady = steady_family(family, pressure);
      excess += steady.unsafe_items - steady.items / kLfuSamples;
    }
    return excess;
  };
  return at(root_of(excess_unsafe, 0, kHighestUnsafeCount, 0.01));
}

}  // namespace

std::optional<Retention> retention_of(std::string_view eviction) {
  if (eviction == "lru") return Retention::recency;
  if (eviction == "none") return Retention::admission;
  if (eviction == "fifo") return Retention::age;
  return eviction == "lfu" ? std::optional(Retention::frequency) : std::nullopt;
}

SteadyCache steady_cache(const CacheLoad& load) {
  const Pressure pressure = pressure_of(load);
  SteadyCache cache{.is_full = pressure.horizon < kEternity};
  double reads = 0;
  for (const KeyFamily& family : load.families) {
    cache.hit_ratio +=
        family.rates.reads * cache.families.emplace_back(steady_family(family, pressure)).hit_ratio;
    reads += family.rates.reads;
  }
  cache.hit_ratio = ratio(cache.hit_ratio, reads).value_or(0);
  return cache;
}

}  // namespace stampede
