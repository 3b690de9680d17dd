#include "models/fluid/miss_ratio_curve.hpp"

#include <array>
#include <cmath>
#include <set>

#include "models/analytic/popularity.hpp"
#include "models/fluid/fluid_run.hpp"

namespace stampede {
namespace {

/// The whole cache tier as one LRU cache, under the traffic of one moment.
class CacheAtAnySize {
 public:
  CacheAtAnySize(const Model& model, Time time)
      : populations_(Population::all_of(model)),
        nodes_(static_cast<double>(model.cache->members.size()) / model.cache->copies) {
    for (const Population& population : populations_) {
      traffic_.push_back(unhindered_traffic(model, population, time));
      lookups_ += traffic_.back().lookups;
    }
  }

  bool has_lookups() const { return lookups_ > 0; }

  /// Returns the room on each node that the keys used within this time take.
  double weight_within(double age) const {
    double weight = 0;
    for (std::size_t i = 0; i < populations_.size(); ++i)
      weight +=
          populations_[i].item_weight() * populations_[i].items_within(traffic_[i].landing.uses() * age);
    return weight / nodes_;
  }

  double miss_ratio(double capacity) const {
    const double horizon = horizon_for([this](double age) { return weight_within(age); }, capacity);
    double misses = 0;
    for (std::size_t i = 0; i < populations_.size(); ++i) {
      Cohort cohort(populations_[i], 0);
      cohort.settle(traffic_[i], traffic_[i].landing.uses() * horizon);
      misses += traffic_[i].lookups * misses_of(populations_[i], cohort.absences(), traffic_[i], {}).ratio;
    }
    return misses / lookups_;
  }

 private:
  std::vector<Population> populations_;
  std::vector<CacheTraffic> traffic_;
  double nodes_;
  double lookups_ = 0;
};

}  // namespace

std::vector<CurvePoint> miss_ratio_curve(const Model& model, Time time) {
  if (!model.cache) return {};
  const CacheAtAnySize cache(model, time);
  if (!cache.has_lookups()) return {};
  const double everything = cache.weight_within(kEternity) * (1 - 1e-9);
  std::set<double> capacities;
  for (int step = 0; capacities.empty() || *capacities.rbegin() < everything; ++step) {
    const auto [decade, place] = std::div(step, 3);
    capacities.insert(std::array{1, 2, 5}[place] * std::pow(10, decade));
  }
  if (model.cache->capacity) capacities.insert(static_cast<double>(model.cache->capacity->amount));
  std::vector<CurvePoint> curve;
  curve.reserve(capacities.size());
  for (const double capacity : capacities) curve.push_back({capacity, cache.miss_ratio(capacity)});
  return curve;
}

}  // namespace stampede
