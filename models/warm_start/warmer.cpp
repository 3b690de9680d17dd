#include "models/warm_start/warmer.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace stampede {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
/// The first round finds this many times what the stores hold, which fills even the nodes that have less
/// than their share of a ring.
constexpr double kFirstRound = 1.35;
/// A store that is still not full when this many times as much has been found gets almost no traffic.
constexpr double kLastRound = 64;
/// With this many samples, a store's share of the items is known to about 2%. The errors
/// cancel across stores.
constexpr double kSamplesPerStore = 2000;
/// If the sampling stride would be smaller than this, the start lists every item, and is then exact.
constexpr double kLeastStride = 4;

}  // namespace

Warmer::Warmer(Setup setup) : setup_(std::move(setup)), room_(kEndless) {
  if (const auto& capacity = setup_.capacity) {
    room_ = static_cast<double>(capacity->amount) / (capacity->is_bytes ? setup_.demand.mean_bytes() : 1) *
            static_cast<double>(setup_.stores) / setup_.copies;
  }
  const double most_keys = std::max(kLastRound * room_ * setup_.copies, 1e6);
  for (double keys = kFirstRound * room_ + 10;; keys *= 2) {
    ages_.push_back(setup_.demand.age_of(keys));
    if (ages_.back() >= setup_.demand.longest_life() || keys > most_keys) break;
  }
  const double samples =
      std::max(setup_.least_samples, kSamplesPerStore * static_cast<double>(setup_.stores));
  if (!setup_.may_start_lazily || expected_items() < kLeastStride * samples) return;
  is_slowed_by_eviction_ = !setup_.eviction->keeps_most_recent;
  if (!is_slowed_by_eviction_) stride_ = static_cast<std::uint64_t>(expected_items() / samples);
}

double Warmer::expected_items() const {
  return std::min(room_, setup_.demand.keys_within(ages_.front())) * setup_.copies;
}

WarmStartWork Warmer::work() const {
  const double items = expected_items();
  if (is_lazy()) return {.sampled_items = items / static_cast<double>(stride_), .untouched_items = items};
  return {.listed_items = items, .is_slowed_by_eviction = is_slowed_by_eviction_};
}

double Warmer::warm(std::span<Store* const> stores, const SteadyState::Setup& items, Random random) const {
  const auto state = std::make_shared<SteadyState>(items, setup_.demand, stores.size(), Random(random()));
  std::vector<Contents> all = gather(stores, *state);
  const double least_horizon = std::ranges::min_element(all, {}, &Contents::horizon)->horizon();
  // Which items have expired or are stale depends on how soon they are evicted, so they are drawn again.
  const auto expires = [](const Demand::Flow& flow) { return flow.lifetime.ttl < kNever || !flow.fills; };
  if (least_horizon < kEternity &&
      (state->may_be_stale() || std::ranges::any_of(setup_.demand.flows(), expires))) {
    for (NodeId home = 0; home < node_count(stores); ++home)
      state->set_horizon(home, std::exchange(all[home], {}).horizon());
    all = gather(stores, *state);
  }
  for (NodeId home = 0; home < node_count(stores); ++home) {
    if (stores[home] == nullptr) continue;
    Contents contents = std::move(all[home]);
    if (is_lazy()) {
      UntouchedItems untouched = histogram_of(contents, home, items.now, state);
      if (state->is_plain()) mark_lasting(untouched, contents, items.model);
      stores[home]->start_with(std::move(untouched));
      continue;
    }
    stores[home]->reserve(contents.candidates.size());
    std::ranges::reverse(contents.candidates);  // The oldest item goes in first.
    for (const Candidate& candidate : contents.candidates)
      stores[home]->put(candidate.key, candidate.value, items.now);
  }
  return least_horizon;
}

/// Looks further and further back, until every store has enough. Each round covers twice as many keys as the
/// one before, so from the third on a lazy start doubles its stride as well, unless it has found too few.
std::vector<Warmer::Contents> Warmer::gather(std::span<Store* const> stores, SteadyState& state) const {
  std::vector<Contents> all(stores.size());
  for (std::size_t i = 0; i < stores.size(); ++i) all[i].is_full = stores[i] == nullptr;
  const auto collect = [&](NodeId home, const Candidate& candidate) {
    if (all[home].is_full || weight_of(candidate) == 0) return;
    all[home].candidates.push_back(candidate);
    all[home].weight += weight_of(candidate);
  };
  const double capacity = setup_.capacity ? static_cast<double>(setup_.capacity->amount) : kEndless;
  std::uint64_t stride = stride_;
  for (std::size_t round = 0; round < ages_.size() && !std::ranges::all_of(all, &Contents::is_full);
       ++round) {
    if (is_lazy() && round >= 2 && std::ranges::max_element(all, {}, &Contents::weight)->weight >= capacity)
      stride *= 2;
    for (Contents& contents : all) {
      if (!contents.is_full) contents = {};
    }
    state.sample(ages_[round], stride, collect);
    for (Contents& contents : all) contents.is_full = contents.is_full || contents.weight >= capacity;
  }
  for (Contents& contents : all) keep_youngest(contents);
  return all;
}

/// A value that is larger than the store takes no room, as it is never kept.
double Warmer::weight_of(const Candidate& candidate) const {
  if (!setup_.capacity || !setup_.capacity->is_bytes) return candidate.items;
  const bool fits = candidate.value.size <= setup_.capacity->amount;
  return fits ? static_cast<double>(candidate.items) * candidate.value.size : 0;
}

/// Sorts the candidates from young to old, and drops those after the one that fills the store.
void Warmer::keep_youngest(Contents& contents) const {
  std::vector<Candidate>& candidates = contents.candidates;
  if (!setup_.capacity && !is_lazy()) return;
  boost::sort::pdqsort_branchless(candidates.begin(), candidates.end(),
                                  [](const Candidate& a, const Candidate& b) { return a.age < b.age; });
  if (!setup_.capacity) return;
  std::size_t kept = 0;
  double weight = 0;
  while (kept < candidates.size() && weight < static_cast<double>(setup_.capacity->amount))
    weight += weight_of(candidates[kept++]);
  candidates.resize(kept);
  // A store that cannot evict would refuse the youngest item, which goes in last.
  if (!setup_.eviction->evicts && weight > static_cast<double>(setup_.capacity->amount))
    candidates.pop_back();
}

/// Under steady traffic, eviction works through the ages at one second a second. So it is unlikely to reach
/// the younger half of them if the run is short. Only speed depends on this guess.
void Warmer::mark_lasting(UntouchedItems& untouched, const Contents& contents, const Model& model) const {
  if (!model.may_leave_uses_unrecorded || model.has_trace() || contents.candidates.empty()) return;
  const bool is_in_bytes = setup_.capacity && setup_.capacity->is_bytes;
  if (is_in_bytes && model.may_have_values_over(setup_.capacity->amount)) return;
  const double half = contents.candidates.back().age / 2;
  if (2 * to_seconds(model.duration) < half) untouched.leave_unrecorded(half, 4 * model.duration);
}

UntouchedItems Warmer::histogram_of(const Contents& contents, NodeId home, Time now,
                                    const std::shared_ptr<SteadyState>& state) const {
  std::vector<UntouchedItems::Sample> samples;
  samples.reserve(contents.candidates.size());
  for (const Candidate& candidate : contents.candidates)
    samples.push_back({candidate.age, candidate.items, weight_of(candidate), candidate.gone});
  return {state, home, samples, contents.is_full ? contents.horizon() : ages_.back(), now};
}

}  // namespace stampede
