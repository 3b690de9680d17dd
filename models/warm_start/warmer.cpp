#include "models/warm_start/warmer.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace stampede {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr float kAgeUnknown = -1;
/// The first round finds this many times what the stores hold, which fills even the unluckier nodes of a
/// ring.
constexpr double kFirstRound = 1.35;
/// A store that is still not full when this many times as much has been found gets almost no traffic.
constexpr double kLastRound = 64;
/// A replay inserts this many times what the stores hold, unless that takes too many draws.
constexpr std::uint64_t kTurnovers = 20;
constexpr std::uint64_t kMostDraws = 200'000'000;

}  // namespace

Warmer::Warmer(Setup setup)
    : setup_(std::move(setup)), minds_sizes_(setup_.model.minds_sizes()), room_(kEndless) {
  if (const auto& capacity = setup_.capacity) {
    room_ = static_cast<double>(capacity->amount) / (capacity->is_bytes ? setup_.demand.mean_bytes() : 1) *
            static_cast<double>(setup_.stores) / setup_.copies;
  }
  const Lifetime& lifetime = setup_.lifetime;
  const double oldest = lifetime.ttl == kNever ? kEndless : to_seconds(lifetime.ttl + lifetime.grace);
  for (double keys = kFirstRound * room_ + 10; horizons_.empty() || horizons_.back() < oldest; keys *= 2) {
    horizons_.push_back(std::min(oldest, setup_.demand.age_of(keys)));
    if (keys > std::max(kLastRound * room_, 1e6)) break;
  }
}

double Warmer::expected_items() const {
  return std::min(room_, setup_.demand.keys_within(horizons_.front())) * setup_.copies;
}

void Warmer::warm(std::span<Store* const> stores, const Homes& homes_of, Random random) {
  std::vector<Shelf> shelves = gather(stores, homes_of, random);
  const Stream lives(random(), "lives");  // by key, so that its copies expire together
  bool needs_replay = false;
  for (std::size_t i = 0; i < stores.size(); ++i) {
    if (stores[i] == nullptr) continue;
    stock(*stores[i], shelves[i], lives);
    needs_replay = needs_replay || (shelves[i].is_full && !stores[i]->options().eviction->keeps_most_recent);
  }
  if (needs_replay) replay(stores, shelves, homes_of, lives, random);
}

/// Looks further and further back, until every store has enough. Exponential ages have no memory, so each
/// round can draw afresh; a key that is found again is simply older there.
std::vector<Warmer::Shelf> Warmer::gather(std::span<Store* const> stores, const Homes& homes_of,
                                          Random& random) {
  std::vector<Shelf> shelves(stores.size());
  for (std::size_t i = 0; i < stores.size(); ++i) shelves[i].is_full = stores[i] == nullptr;
  const bool has_deletes = setup_.demand.has_deletes();
  const Stream deletions(random(), "deletions");
  std::vector<Home> homes;
  const auto shelve = [&](Key key, WorkloadId workload, double age) {
    if (has_deletes && age * setup_.demand.rates_of(key).deletes > deletions[key.bits()].exponential())
      return;
    homes.clear();
    homes_of(key, workload, homes);
    for (const Home& home : homes) {
      if (shelves[home.store].is_full) continue;
      shelves[home.store].candidates.push_back({home.key, static_cast<float>(std::min(age, 1e38)), workload,
                                                static_cast<std::uint16_t>(home.pieces)});
    }
  };
  double from = 0;
  for (const double horizon : horizons_) {
    const bool may_repeat = from > 0 || setup_.model.workloads.size() > 1;
    setup_.demand.sample(std::exchange(from, horizon), horizon, random, shelve);
    for (Shelf& shelf : shelves) shelf.is_full = shelf.is_full || would_fill(shelf.candidates, may_repeat);
    if (std::ranges::all_of(shelves, &Shelf::is_full)) break;
  }
  return shelves;
}

/// Also leaves only the youngest sighting of each key.
bool Warmer::would_fill(std::vector<Candidate>& candidates, bool may_repeat) const {
  if (may_repeat) {
    std::ranges::sort(candidates, {}, [](const Candidate& c) { return std::pair(c.key.bits(), c.age); });
    const auto is_same = [](const Candidate& a, const Candidate& b) { return a.key == b.key; };
    candidates.erase(std::unique(candidates.begin(), candidates.end(), is_same), candidates.end());
  }
  if (!setup_.capacity) return false;
  std::uint64_t weight = 0;
  for (const Candidate& candidate : candidates) weight += setup_.capacity->is_bytes ? size_of(candidate) : 1;
  return weight >= setup_.capacity->amount;
}

void Warmer::stock(Store& store, Shelf& shelf, const Stream& lives) const {
  std::vector<Candidate> candidates = std::move(shelf.candidates);
  shelf.memory = kEndless;
  if (const auto& capacity = setup_.capacity) {
    boost::sort::pdqsort_branchless(candidates.begin(), candidates.end(),
                                    [](const Candidate& a, const Candidate& b) { return a.age < b.age; });
    std::size_t kept = 0;
    for (std::uint64_t weight = 0; kept < candidates.size() && weight < capacity->amount; ++kept) {
      const std::uint32_t more = capacity->is_bytes ? size_of(candidates[kept]) : 1;
      weight += more <= capacity->amount ? more : 0;
    }
    candidates.resize(kept);
    if (shelf.is_full) shelf.memory = candidates.back().age;
  }
  store.reserve(candidates.size());
  std::ranges::reverse(candidates);  // the oldest goes in first
  for (const Candidate& candidate : candidates)
    store.put(candidate.key, value_of(candidate, shelf.memory, lives), Time{});
}

void Warmer::replay(std::span<Store* const> stores, std::span<const Shelf> shelves, const Homes& homes_of,
                    const Stream& lives, Random& random) const {
  std::uint64_t held = 0;
  for (const Store* store : stores) held += store != nullptr ? store->size() : 0;
  const std::uint64_t draws = std::min(kMostDraws, 10 * kTurnovers * held);
  std::vector<Home> homes;
  for (std::uint64_t drawn = 0, inserted = 0; drawn < draws && inserted < kTurnovers * held; ++drawn) {
    const Demand::Use use = setup_.demand.draw(random);
    homes.clear();
    homes_of(use.key, use.workload, homes);
    for (const Home& home : homes) {
      Store& store = *stores[home.store];
      if (use.is_delete) {
        store.erase(home.key);
      } else if (const Slot slot = store.find(home.key, -kNever); slot != kNoSlot) {
        store.use(slot);
      } else {
        const Candidate candidate{home.key, kAgeUnknown, use.workload,
                                  static_cast<std::uint16_t>(home.pieces)};
        store.put(home.key, value_of(candidate, shelves[home.store].memory, lives), Time{});
        ++inserted;
      }
    }
  }
}

std::uint32_t Warmer::size_of(const Candidate& candidate) const {
  return minds_sizes_ ? piece_of(setup_.traffic.size_of(candidate.key, candidate.workload), candidate.pieces)
                      : 0;
}

Value Warmer::value_of(const Candidate& candidate, double memory, const Stream& lives) const {
  return {.expires = setup_.lifetime.ttl == kNever
                         ? kNever
                         : expiry_of(candidate, memory, lives[candidate.key.bits()]),
          .size = size_of(candidate),
          .query_time = setup_.model.database.service.mean()};
}

/// A key alternates between a spell in the cache, which its TTL, a write or an eviction ends, and a wait for
/// its next use. Its last use either began a spell, or fell at a random point of one.
Time Warmer::expiry_of(const Candidate& candidate, double memory, Random random) const {
  const auto within = [&](double rate,
                          double limit) {  // an exponential draw, given that it is below the limit
    return rate * limit > 1e-9 ? -std::log1p(random.uniform() * std::expm1(-rate * limit)) / rate
                               : random.uniform() * limit;
  };
  const Demand::Rates rates = setup_.demand.rates_of(candidate.key);
  const double uses = std::max(rates.reads + rates.updates, 1e-300);
  const double ttl = to_seconds(setup_.lifetime.draw(setup_.lifetime.ttl, Random(random())));
  const double ending = rates.updates + rates.deletes + uses / std::expm1(std::max(uses * memory, 1e-300));
  const double spell = ending > 0 ? -std::expm1(-ending * ttl) / ending : ttl;
  const double wait = (1 - rates.updates * spell) / uses;
  const bool was_a_hit = random.uniform() < rates.reads / uses * spell / (spell + wait);
  const double age = candidate.age == kAgeUnknown ? within(uses, memory) : candidate.age;
  return from_seconds(std::max(ttl - age - (was_a_hit ? within(ending, ttl) : 0), -1e8));
}

}  // namespace stampede
