#include "models/fluid/local_hits.hpp"

#include <algorithm>
#include <cmath>

#include "models/analytic/popularity.hpp"

namespace stampede {

LocalCacheFlow::LocalCacheFlow(const Model& model) : model_(model), hits_(model.workloads.size()) {
  for (WorkloadId id = 0; model.clients.local_cache && id < count_of(model.workloads); ++id) {
    const WorkloadOptions& own = model.workloads[id];
    if (!own.cache.is_used) continue;
    const auto same = std::ranges::find_if(keys_, [&](const SharedKeys& keys) {
      return have_same_keys(model.workloads[keys.workloads.front()], own);
    });
    (same != keys_.end() ? *same : keys_.emplace_back(SharedKeys{.bands = key_bands_of(own)}))
        .workloads.push_back(id);
  }
  settle(Time{});
}

bool LocalCacheFlow::update_rates(Time time) {
  bool has_changed = false;
  for (SharedKeys& keys : keys_) {
    KeyRates rates;
    for (const WorkloadId id : keys.workloads) {
      const WorkloadOptions& own = model_.workloads[id];
      const double reads = own.share_of(Operation::read);
      rates += KeyRates{reads * own.keys_per_read, 0, own.write_share()} *
               (own.rate_at(time, model_.least_latency()) / model_.clients.count);
    }
    if (std::abs(rates.requests() - keys.rates.requests()) <= 0.005 * rates.requests()) continue;
    keys.rates = rates;
    has_changed = true;
  }
  return has_changed;
}

double LocalCacheFlow::horizon() const {
  const LocalCacheOptions& options = model_.clients.local_cache.value();
  if (!options.capacity) return kEternity;
  const auto weight_within = [&](double age) {
    double weight = 0;
    for (const SharedKeys& keys : keys_) {
      const double each = item_weight(options.capacity, model_.workloads[keys.workloads.front()]);
      for (const KeyBand& band : keys.bands)
        weight +=
            each * band.keys * share_cached(keys.rates * band.share, age, seconds_or_eternity(options.ttl));
    }
    return weight;
  };
  return horizon_for(weight_within, static_cast<double>(options.capacity->amount));
}

/// A key's reads pass from its first miss until the answer comes, and then none does for one stay.
LocalHits LocalCacheFlow::hits_of(const SharedKeys& keys, double horizon) const {
  const double ttl = seconds_or_eternity(model_.clients.local_cache.value().ttl);
  const double fetch = to_seconds(model_.least_latency() - model_.clients.work.mean());
  const bool shares_fetch = model_.clients.coalesce && !model_.cache;
  LocalHits hits;
  for (const KeyBand& band : keys.bands) {
    const KeyRates key = keys.rates * band.share;
    const double passing = 1 + (shares_fetch ? 0 : key.reads * fetch);
    hits.passed.push_back(passing / (passing + key.reads * Stay(key, horizon).mean(ttl)));
    hits.share += band.keys * band.share * (1 - hits.passed.back());
  }
  hits.share = std::min(hits.share, 1 - 1e-12);
  return hits;
}

void LocalCacheFlow::settle(Time time) {
  if (!update_rates(time)) return;
  const double age = horizon();
  for (const SharedKeys& keys : keys_) {
    const LocalHits hits = hits_of(keys, age);
    for (const WorkloadId id : keys.workloads) hits_[id] = hits;
  }
}

}  // namespace stampede
