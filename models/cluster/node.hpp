#pragma once

#include <cstdint>
#include <memory>

#include "models/cluster/cluster_state.hpp"
#include "models/cluster/key_reservoir.hpp"
#include "models/store/store.hpp"
#include "sim/station.hpp"

namespace stampede {

/// A node of either tier, in a run.
struct Node : NodeState {
  Station station;
  /// The store is null in the database, whose rows are never missing. A replica shares its primary's.
  std::shared_ptr<Store> store;
  /// These are the requests from clients since the recorder last sampled the node, and the keys that
  /// they ask for.
  std::uint64_t offered = 0;
  KeyReservoir keys;
  /// This is counted only under a partitioner that bounds load.
  std::uint32_t in_flight = 0;
  /// The next event for the node's queue is due at this time. Any other event for it is out of date.
  Time wake_at = kNever;
  /// The node's link will have sent all that it has been given at this time.
  Time link_free{};
  /// These count how often the node has lost its data, and how often its health has changed.
  std::uint32_t wipes = 0;
  std::uint32_t health_changes = 0;
  /// This is the product of the shares that partial flushes have kept.
  double kept_share = 1;
  /// The node last went down at this time.
  Time down_since{};
  std::uint64_t name_hash = Stream(0, name)[0]();

  /// Counts a request from a client.
  void offer(Key key) {
    ++offered;
    keys.offer(key);
  }
  /// Clients notice at once that a replica refuses connections, but cannot tell a hung one from a slow one.
  void set_health(Health next, Time now) {
    if (health == Health::up) down_since = now;
    health = next;
    ++health_changes;
    if (role == Role::replica) is_ejected = health == Health::refusing;
  }
  Duration slowed(Duration service) const { return slowdown == 1 ? service : scaled(service, slowdown); }
  void empty_store() {
    if (store) store = std::make_shared<Store>(store->options());
  }
  /// Discards the node's data, and counts that as a loss.
  void wipe() {
    empty_store();
    ++wipes;
  }
};

}  // namespace stampede
