#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/key_index.hpp"
#include "models/store/items/value.hpp"
#include "workloads/keys/key.hpp"

// A large cache starts warm without a list of its items. An item's age is the number of seconds from its
// last use until the start, and never changes. A home is the index of a store among those that started
// together.

namespace stampede {

/// Says what a group of stores held at 0 s, or got from a migration, without a list. Migrated items have
/// negative ages.
class InitialItems {
 public:
  struct Found {
    double age;
    Value value;
  };

  virtual ~InitialItems() = default;

  /// Returns the item that this home had for the key, unless it is older than `oldest`.
  virtual std::optional<Found> find(std::size_t home, Key key, double oldest) = 0;
  /// Returns true only if `find` would give an item that is still unexpired at `until`. It is many times
  /// quicker than `find`, and misses some such items.
  virtual bool surely_has(std::size_t /*home*/, Key /*key*/, double /*oldest*/, Time /*until*/) {
    return false;
  }
  /// Returns about the age of an item that `surely_has`, and its size.
  virtual Found sure_item(Key /*key*/) { return {}; }
  /// Returns whether a migration has taken the key's item away from this home.
  virtual bool has_left(std::size_t /*home*/, Key /*key*/) { return false; }
};

/// This is thrown when a store has to evict an item whose uses it may not have recorded. The run cannot go
/// on.
struct UnrecordedItemEvicted : std::exception {};

/// The items that one store has held since 0 s, and that no request has used, replaced or deleted.
///
/// It keeps only a histogram of their ages. Under LRU they are all older than any item that has been used,
/// so they are evicted first, and evicting them just lowers the greatest age that the store still holds.
/// The histogram comes from a sample, so its counts are estimates and a bin may fall below zero.
class UntouchedItems {
 public:
  /// One sampled item, which stands for `items` others with this `weight` in all.
  struct Sample {
    double age;
    double items;
    double weight;
    /// A read can no longer find the item from this time on.
    Time gone;
  };

  /// The samples rise in age, and stand for all the items up to the age `oldest` that the store has at `now`.
  UntouchedItems(std::shared_ptr<InitialItems> source, std::size_t home, std::span<const Sample> samples,
                 double oldest, Time now);

  /// Makes the items of a store that started with none.
  UntouchedItems() = default;

  /// How far eviction and the other changes had come at some time.
  struct State {
    double oldest;
    std::size_t changes;
  };
  State state() const {
    return {empty() ? -std::numeric_limits<double>::infinity() : oldest(), changes_.size()};
  }

  /// This also gives an item that has expired.
  std::optional<InitialItems::Found> find(Key key) const {
    return empty() ? std::nullopt : find(key, state(), nullptr);
  }
  /// Finds the item as it was in an earlier state, and as if this migration had changed nothing here.
  std::optional<InitialItems::Found> find(Key key, State state, const InitialItems* migration) const;

  /// A use only saves an item from eviction. So uses need no record for the items that are younger than this
  /// age and outlive this time, called *lasting*, as long as `evict` does not reach that age. Then it throws.
  void leave_unrecorded(double age, Time until) {
    lasting_age_ = age;
    lasting_until_ = until;
  }
  bool has_lasting() const { return lasting_age_ > 0; }
  Time lasting_until() const { return lasting_until_; }
  /// Returns whether the key had a lasting item at 0 s, which does not depend on the time.
  bool had_lasting(Key key) const {
    return has_lasting() && source_->surely_has(home_, key, lasting_age_, lasting_until_);
  }
  /// Returns false if the key's item may have been deleted or lost since.
  bool has_kept(Key key) const { return changes_.empty() && !forgotten_.contains(key.bits()); }

  /// Takes an item that `find` gave out of the histogram. The store must now either list it or `forget` it.
  void take(double age, std::uint32_t weight);
  /// Makes sure that `find` never gives this key again.
  void forget(Key key) { forgotten_[key.bits()] = true; }
  /// Evicts the oldest items, of this weight in all, or as many as there are.
  void evict(double weight);
  /// Takes the items that are gone by this time out of the histogram.
  void reclaim(Time now) {
    if (now >= next_departure_) reclaim_departed(now);
    reclaimed_at_ = now;
  }
  Time reclaimed_at() const { return reclaimed_at_; }
  /// Loses the items for which `is_lost` holds.
  void lose(const RandomLoss& loss);

  bool empty() const { return bins_.empty(); }
  double size() const { return items_; }
  double weight() const { return weight_; }
  /// Returns how many of the items a read could still find.
  double live_items(Time now) const;

  InitialItems& source() const { return *source_; }
  double oldest() const { return empty() ? 0 : upper_ages_.back(); }

  /// These are the items and the weight of a bin's samples that are still there until this time.
  struct Remainder {
    Time until;
    double items;
    double weight;
  };
  /// Some items on their way to another store, which expire as the remainders say.
  struct Consignment {
    double items;
    double weight;
    std::vector<Remainder> remainders;
  };
  /// Describes so many of the items, taken at random. There must be some.
  Consignment consign(double items) const;
  /// Takes so many out of the histogram. The migration says which they are.
  void give_up(InitialItems& migration, std::size_t home, double items);
  /// Adds items that the migration can find. Their ages lie in this range, below those of all earlier ones.
  void receive(InitialItems& migration, std::size_t home, const Consignment& items,
               std::array<double, 2> ages);

 private:
  /// Items were lost, or a migration began to take some away or to bring some.
  struct Change {
    std::optional<RandomLoss> loss;
    InitialItems* migration = nullptr;
    std::size_t home = 0;
    bool takes_away = false;
  };

  /// The items that are left in a bin are taken to expire as all of its samples would have.
  struct Bin {
    double items = 0;
    double weight = 0;
    /// The first entry is empty and lasts for ever. The last one is for the present.
    std::vector<Remainder> remainders{{Time::max(), 0, 0}};

    std::span<const Remainder> remainders_after(Time time) const;
  };

  void note(const Change& change);
  void keep_share(double share);
  void reclaim_departed(Time now);
  void add_bin(std::span<const Sample> samples, double upper_age);

  std::shared_ptr<InitialItems> source_;
  std::size_t home_ = 0;
  /// The youngest bin is first. Each one begins at the upper age of the one before.
  std::vector<Bin> bins_;
  std::vector<double> upper_ages_;
  double youngest_ = 0;
  Time reclaimed_at_{};
  Time next_departure_ = Time::min();
  double items_ = 0;
  double weight_ = 0;
  double lasting_age_ = 0;
  Time lasting_until_{};
  KeyMap<bool> forgotten_;
  std::vector<Change> changes_;
};

}  // namespace stampede
