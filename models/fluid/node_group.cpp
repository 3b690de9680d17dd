#include "models/fluid/node_group.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "models/analytic/popularity.hpp"

namespace stampede {
namespace {

/// Cohorts whose spans differ by less than this share are merged, and so are the closest of too many.
constexpr double kSameSpan = 0.02;
constexpr std::size_t kMostCohorts = 3;

using Holdings = std::vector<std::shared_ptr<Holding>>;

void merge_into(const std::shared_ptr<Holding>& kept, Holding& gone) {
  const double part = gone.share / (kept->share + gone.share);
  kept->cohort.merge(gone.cohort, part);
  kept->share += gone.share;
  if (!kept->is_served()) kept->abandoned_at = std::lerp(kept->abandoned_at, gone.abandoned_at, part);
  if (gone.fallback && (!kept->fallback || part > 0.5)) {
    kept->fallback = gone.fallback;
    kept->fallback_until = gone.fallback_until;
  }
  gone.fallback.reset();
  gone.merged_into = kept;
}

/// The holdings must be of one population and kind, and sorted by span.
void merge_closest(std::span<const std::shared_ptr<Holding>> sorted, Holdings& merged) {
  Holdings left(sorted.begin(), sorted.end());
  while (left.size() > 1) {
    const auto gap = [&](std::size_t i) {
      return (left[i + 1]->cohort.span() + 1) / (left[i]->cohort.span() + 1);
    };
    std::size_t closest = 0;
    for (std::size_t i = 1; i + 1 < left.size(); ++i) closest = gap(i) < gap(closest) ? i : closest;
    if (left.size() <= kMostCohorts && gap(closest) > 1 + kSameSpan) break;
    merge_into(left[closest + 1], *left[closest]);
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(closest));
  }
  merged.insert(merged.end(), left.begin(), left.end());
}

}  // namespace

UseHistory::UseHistory(std::vector<double> earlier_rates)
    : earlier_rates_(std::move(earlier_rates)), uses_(earlier_rates_.size(), {0.0}) {}

void UseHistory::add(double time, std::span<const double> uses) {
  times_.push_back(time);
  for (std::size_t i = 0; i < uses.size(); ++i) uses_[i].push_back(uses_[i].back() + uses[i]);
}

double UseHistory::by(std::size_t population, double time) const {
  if (time <= 0) return time * earlier_rates_[population];
  const std::vector<double>& uses = uses_[population];
  if (time >= times_.back()) return uses.back();
  const auto after = static_cast<std::size_t>(std::ranges::upper_bound(times_, time) - times_.begin());
  return std::lerp(uses[after - 1], uses[after],
                   (time - times_[after - 1]) / (times_[after] - times_[after - 1]));
}

double UseHistory::between(std::size_t population, double from, double to) const {
  return from < to ? by(population, to) - by(population, from) : 0;
}

bool NodeGroup::is_serving() const { return std::ranges::any_of(holdings, &Holding::is_served); }

double NodeGroup::depth() const {
  std::map<std::size_t, double> spans;
  for (const auto& holding : holdings)
    spans[holding->population] = std::max(spans[holding->population], holding->cohort.span());
  double sum = 0;
  for (const auto& [population, span] : spans) sum += span;
  return sum;
}

double NodeGroup::keys_per_node() const {
  double keys = 0;
  for (const auto& holding : holdings)
    keys += holding->is_served() ? holding->share * holding->cohort.population().items_within(kEternity) : 0;
  return keys / static_cast<double>(nodes);
}

double NodeGroup::items() const {
  double sum = 0;
  for (const auto& holding : holdings)
    sum += holding->share * holding->cohort.population().items_within(holding->cohort.span());
  return sum;
}

void NodeGroup::evict(double node_capacity, const UseHistory& history, double now) {
  const auto span_within = [&](const Holding& holding, double age) {
    return std::min(holding.cohort.span(),
                    history.between(holding.population, now - age, holding.abandoned_at));
  };
  const auto weight_within = [&](double age) {
    double weight = 0;
    for (const auto& holding : holdings) {
      const Population& population = holding->cohort.population();
      weight +=
          holding->share * population.item_weight() * population.items_within(span_within(*holding, age));
    }
    return weight;
  };
  horizon = std::isinf(node_capacity)
                ? kEternity
                : horizon_for(weight_within, node_capacity * static_cast<double>(nodes), kEternity, horizon);
  if (horizon == kEternity) return;
  for (const auto& holding : holdings) holding->cohort.cut_span(span_within(*holding, horizon));
}

void NodeGroup::compact() {
  std::erase_if(holdings, [](const auto& holding) {
    return holding->share < 1e-12 || (!holding->is_served() && holding->cohort.span() == 0);
  });
  const auto kind = [](const auto& holding) {
    return std::tuple(holding->population, holding->is_served(), holding->fallback != nullptr);
  };
  std::ranges::stable_sort(holdings, {},
                           [&](const auto& own) { return std::pair(kind(own), own->cohort.span()); });
  Holdings merged;
  for (auto first = holdings.begin(); first != holdings.end();) {
    const auto last = std::ranges::upper_bound(holdings, kind(*first), {}, kind);
    merge_closest({std::exchange(first, last), last}, merged);
  }
  holdings = std::move(merged);
}

}  // namespace stampede
