#pragma once

#include <cstdint>
#include <span>

#include "models/client/local_caches.hpp"
#include "models/client/row_sizes.hpp"
#include "models/warm_start/demand.hpp"
#include "models/warm_start/initial_layout.hpp"

namespace stampede {

/// Plays the last requests before 0 s on the stores themselves, with no queues and no delays. It settles
/// what the formulas for one LRU cache cannot: other policies, and a tier behind a few clients' own caches.
class RecentPast {
 public:
  struct Setup {
    const Model& model;
    /// This is the demand on the tier, as if the clients had no caches.
    const Demand& demand;
    const Traffic& traffic;
    InitialLayout& layout;
    /// This is indexed by node, and is null for a node that starts empty.
    std::span<Store* const> stores;
    LocalCaches& local_caches;
  };

  RecentPast(const Setup& setup, Random random);

  /// Plays the requests from this time until 0 s.
  void play_from(Time start);

 private:
  struct Use {
    const Demand::Flow& flow;
    Key key;
    double writes_per_second;
    Operation operation;
    /// This is null if the client does not cache the key itself.
    LocalCaches::Bank* bank;
    std::uint32_t client;
    const Remedy* remedy;
  };

  Use draw();
  void read(const Use& use, Key stored);
  void write(const Use& use, Key stored);
  Value value_of(const Use& use, const Lifetime& lifetime);

  Setup setup_;
  Random random_;
  RowSizes row_sizes_;
  bool minds_sizes_;
  Time now_{};
};

}  // namespace stampede
