#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/client/row_sizes.hpp"
#include "models/store/items/untouched_items.hpp"
#include "models/warm_start/cluster_history.hpp"
#include "models/warm_start/initial_layout.hpp"
#include "models/warm_start/last_store.hpp"
#include "models/warm_start/last_uses.hpp"

namespace stampede {

/// The items that long traffic has left in a group of LRU stores: their homes, ages, sizes and expiry times.
class SteadyState final : public InitialItems {
 public:
  /// A key, or a copy or a piece of it, that a store holds unless it is too old.
  struct Candidate {
    Key key;
    Value value;
    float age;
    /// In a sample, the candidate stands for this many items, and has their mean size.
    float items;
    /// A read can no longer find it from this time on.
    Time gone;
  };
  using Visitor = std::function<void(NodeId home, const Candidate&)>;

  /// One of the clients' own caches, which keeps reads from the stores.
  struct Shield {
    /// This is null for `clients.local_cache`.
    const HotKeyOptions* rule;
    double horizon;
    double ttl;
  };

  struct Setup {
    const Model& model;
    const Traffic& traffic;
    std::shared_ptr<InitialLayout> layout;
    /// The state is that of this time, from which ages count back.
    Time now{};
    std::vector<Shield> shields;
    /// This is null unless events have changed the cache tier before that time.
    /// The simulation owns it. It holds the stores, which hold this state, so sharing it would leak them all.
    ClusterHistory* history = nullptr;
    const KeyVersions* versions = nullptr;
  };

  SteadyState(Setup setup, Demand demand, std::size_t homes, Random random);

  /// Visits one in `stride` of the candidates that are younger than this age.
  void sample(double oldest, std::uint64_t stride, const Visitor& visit);
  /// Notes the age past which a full store has evicted its items. Their expiry times depend on it.
  void set_horizon(NodeId home, double age) { horizons_[home] = age; }

  std::optional<Found> find(std::size_t home, Key key, double oldest) override;
  /// Returns whether a store of the tier may be serving a value that was overwritten before the start.
  bool may_be_stale() const { return may_be_stale_; }
  /// Returns whether `surely_has` can tell anything. Each key must have one item, which sees all its
  /// requests.
  bool is_plain() const;
  bool surely_has(std::size_t home, Key key, double oldest, Time until) override;
  Found sure_item(Key key) override;

 private:
  using LastUse = LastUses::LastUse;

  /// An item's last use in one store. It is older than the key's if the key has been elsewhere since.
  struct Use {
    NodeId home;
    double age;
    /// This is false if another store has served the key since.
    bool is_latest = true;
    double kept = 1;
    /// It has been drawn already that no delete came after this use.
    bool has_met_no_delete = false;
  };

  /// Visits the last use in each home, as long as it is not older than `oldest` and `visit` returns true.
  template <class Visit>
  void for_each_use(Key stored, const LastUse& last, double oldest, Visit visit);
  /// Some of a key's requests: the age of the last one, their usual rate, and draws for those before it.
  struct Requests {
    double last;
    double per_second;
    Random random;
  };
  /// Visits the last of these requests that each home saw in the history, as `for_each_use` does.
  template <class Visit>
  void trace(Key stored, const LastUse& last, Requests requests, double oldest, Visit visit) const;
  std::optional<Use> last_seen_by(NodeId home, Key stored, const LastUse& last,
                                  const Requests& requests) const;
  Time time_at(double age) const { return std::max(setup_.now - from_seconds(age), -kNever + Duration(1)); }
  double age_at(Time time) const {
    return time > -kNever ? std::max(0.0, to_seconds(setup_.now - time)) : kEternity;
  }
  double ttl_left(const LastStore& store, Key stored, const LastUse& last, const Use& use,
                  Random& random) const;
  /// Turns a key's last use into that of one of its items, which sees only some of its requests.
  LastUse seen_by_item(Key key, LastUse last) const;
  /// Returns nothing if the item is absent whatever the store's capacity.
  std::optional<Candidate> candidate(const Use& use, Key stored, const LastUse& last, double items) const;
  /// Works like `candidate`, for a store that may have missed some of the key's writes.
  std::optional<Candidate> item_of(const Use& use, Key stored, const LastUse& last, double items) const;
  std::optional<Candidate> item_in_tier(Use use, Key stored, const LastUse& last, double items) const;
  Time version_in_client(const Candidate& item, const LastUse& last) const;

  Setup setup_;
  bool minds_sizes_;
  bool may_be_stale_;
  /// This is the cache's `max_item_size`, if some values may be larger.
  std::optional<Bytes> max_item_size_;
  RowSizes row_sizes_;
  Stream lives_;
  /// The homes share these draws, as a write is one event for all of them.
  Stream writes_;
  LastUses last_uses_;
  std::vector<double> horizons_;
  /// For each home, no event has touched its items or its keys within this age.
  std::vector<double> undisturbed_;
};

}  // namespace stampede
