#include "models/fluid/population.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/analytic/popularity.hpp"
#include "models/fluid/settings.hpp"

namespace stampede {
namespace {

// The table of items runs from a span of e^-4 to one of e^70.
constexpr double kPointsPerFold = 16;
constexpr double kFirstFold = -4;
constexpr std::size_t kTablePoints = std::size_t{74} * 16;

double span_at(double point) { return std::exp(kFirstFold + point / kPointsPerFold); }

}  // namespace

KeyRates rates_per_request(const Model& model, WorkloadId workload) {
  const WorkloadOptions& own = model.workloads[workload];
  const double reads = own.share_of(Operation::read);
  const double others = own.write_share();
  const double updates = model.clients.updates_cache || own.stores_writes
                             ? std::max(0.0, others - own.share_of(Operation::remove))
                             : 0;
  return {settings_of(model, workload).fills ? reads * own.keys_per_read : 0, updates, others - updates};
}

bool have_same_keys(const WorkloadOptions& a, const WorkloadOptions& b) {
  return a.key_pattern == b.key_pattern && a.literal_keys == b.literal_keys && a.keys == b.keys &&
         (a.keys == 1 || (a.zipf == b.zipf && a.zipf_offset == b.zipf_offset &&
                          a.popularity == b.popularity && a.shuffle == b.shuffle));
}

std::vector<KeyBand> key_bands_of(const WorkloadOptions& workload) {
  constexpr double kLeastShareOfFirstKey = 0.78;
  std::vector<KeyBand> bands;
  for (const KeyClass& one : coarse_classes(workload.rank_distribution(), kLeastShareOfFirstKey))
    bands.push_back({static_cast<double>(one.keys), one.share_of_one()});
  return bands;
}

std::vector<Population> Population::all_of(const Model& model) {
  std::vector<std::vector<WorkloadId>> sets;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    if (!settings_of(model, id).uses_cache) continue;
    const auto same = std::ranges::find_if(sets, [&](const auto& set) {
      return have_same_keys(model.workloads[set.front()], model.workloads[id]);
    });
    (same != sets.end() ? *same : sets.emplace_back()).push_back(id);
  }
  std::vector<Population> all;
  all.reserve(sets.size());
  for (std::vector<WorkloadId>& set : sets) all.push_back(Population(model, std::move(set)));
  return all;
}

Population::Population(const Model& model, std::vector<WorkloadId> workloads)
    : workloads_(std::move(workloads)) {
  // The first workload that stores items gives them their size and their TTL.
  std::stable_partition(workloads_.begin(), workloads_.end(),
                        [&](WorkloadId id) { return rates_per_request(model, id).uses() > 0; });
  const WorkloadOptions& first = model.workloads[workloads_.front()];
  bands_ = key_bands_of(first);
  item_weight_ = stampede::item_weight(model.cache->capacity, first);

  KeyRates peak;
  double first_uses = 0;
  for (const WorkloadId id : workloads_) {
    const WorkloadOptions& own = model.workloads[id];
    peak += rates_per_request(model, id) * own.highest_rate(model.least_latency());
    first_uses += rates_per_request(model, id).uses() * own.rate_at(Time{}, model.least_latency());
  }
  if (peak.uses() > 0) requests_per_use_ += peak.deletes / peak.uses();
  const Lifetime life = settings_of(model, workloads_.front()).lifetime;
  const double stay = seconds_or_eternity(life.ttl) * (1 - life.jitter / 2) + to_seconds(life.grace);
  const bool expires = life.ttl < kNever && peak.uses() > 0;
  const auto unexpired = [&](const KeyBand& band, double span) {
    const KeyRates key = peak * (band.share / peak.uses());
    const double uses_in_stay = stay * (first_uses > 0 ? first_uses : peak.uses());
    return share_cached(key, span, uses_in_stay) / share_cached(key, span, INFINITY);
  };
  items_.resize(kTablePoints);
  for (std::size_t point = 0; point < kTablePoints; ++point) {
    const double span = span_at(static_cast<double>(point));
    for (const KeyBand& band : bands_)
      items_[point] +=
          band.keys * touched_within(band, span) / requests_per_use_ * (expires ? unexpired(band, span) : 1);
    if (point > 0) items_[point] = std::max(items_[point], items_[point - 1]);
  }
}

double Population::touched_within(const KeyBand& band, double span) const {
  return -std::expm1(-band.share * requests_per_use_ * span);
}

double Population::eviction_chance(const KeyBand& band, double span) const {
  const double requests = band.share * requests_per_use_;
  return requests * span > 100 ? 0 : requests / std::expm1(std::max(requests * span, 1e-200));
}

double Population::items_within(double span) const {
  if (span <= span_at(0)) return items_.front() * std::max(span, 0.0) / span_at(0);
  const double point = (std::log(span) - kFirstFold) * kPointsPerFold;
  if (point >= kTablePoints - 1) return items_.back();
  const auto below = static_cast<std::size_t>(point);
  return std::lerp(items_[below], items_[below + 1], point - static_cast<double>(below));
}

double Population::span_of(double items) const {
  if (items <= items_.front()) return span_at(0) * items / items_.front();
  const auto above = std::ranges::lower_bound(items_, std::min(items, items_.back()));
  if (above == items_.begin()) return span_at(0);
  const double part = std::min(1.0, (items - above[-1]) / (*above - above[-1]));
  return span_at(static_cast<double>(above - items_.begin() - 1) + part);
}

}  // namespace stampede
