#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/store/store.hpp"
#include "models/warm_start/steady_state.hpp"
#include "models/warm_start/warm_start_work.hpp"

namespace stampede {

/// Puts empty stores into the state in which LRU would have them under a demand.
///
/// An LRU cache holds the keys used last, so each store takes the youngest items that fit. A small cache
/// lists them all. A large one starts lazily: it only samples them, to learn how their ages are spread.
class Warmer {
 public:
  struct Setup {
    Demand demand;
    std::optional<Capacity> capacity;
    const EvictionKind* eviction = eviction_kinds().data();
    /// This many stores share the keys, and a key makes this many items in them at most.
    std::size_t stores = 1;
    std::uint32_t copies = 1;
    /// A lazy start samples at least this many items.
    double least_samples = 0;
    bool may_start_lazily = true;
  };

  explicit Warmer(Setup setup);

  /// Returns the work that one call of `warm` does.
  WarmStartWork work() const;
  /// Returns about how long an item that is not used stays in a store.
  double memory() const { return setup_.demand.age_of(room_); }
  bool may_evict() const { return memory() < setup_.demand.longest_life(); }

  /// `stores` is indexed by home, and is null for a home that starts empty. Returns the least age past which
  /// one of them has evicted its items.
  double warm(std::span<Store* const> stores, const SteadyState::Setup& items, Random random) const;

 private:
  using Candidate = SteadyState::Candidate;

  /// The candidates that have been found for one store.
  struct Contents {
    std::vector<Candidate> candidates;
    double weight = 0;
    bool is_full = false;

    double horizon() const { return is_full && !candidates.empty() ? candidates.back().age : kEternity; }
  };

  double expected_items() const;
  bool is_lazy() const { return stride_ > 1; }
  std::vector<Contents> gather(std::span<Store* const> stores, SteadyState& state) const;
  double weight_of(const Candidate& candidate) const;
  void keep_youngest(Contents& contents) const;
  void mark_lasting(UntouchedItems& untouched, const Contents& contents, const Model& model) const;
  UntouchedItems histogram_of(const Contents& contents, NodeId home, Time now,
                              const std::shared_ptr<SteadyState>& state) const;

  Setup setup_;
  /// The stores can hold this many distinct keys between them.
  double room_;
  /// Each round looks for items up to one of these ages.
  std::vector<double> ages_;
  /// One item in this many is sampled.
  std::uint64_t stride_ = 1;
  bool is_slowed_by_eviction_ = false;
};

}  // namespace stampede
