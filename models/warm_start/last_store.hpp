#pragma once

#include <optional>

#include "models/warm_start/demand.hpp"

namespace stampede {

/// The fill or the update that made an item.
struct LastStore {
  const Demand::Flow* flow;
  /// This is negative if the item has expired, and `kEternity` if it never does.
  double ttl_left;
};

/// Draws the past of an item that was last used `age` ago, in a store that evicts what has gone unused for
/// `horizon`. Returns nothing if that use did not leave it in the store, or a delete has come since.
std::optional<LastStore> last_store(const Demand::Parts& parts, double age, double horizon, Random& random);

/// Returns the TTL that is left of such an item if its store has had the key for only `held`. The fills then
/// follow each other from that time on, so those of hot keys expire together. Returns nothing if the store
/// has had the key for long enough to forget when it began.
std::optional<double> ttl_left_since(double held, const Demand::Parts& parts, const Lifetime& lifetime,
                                     double age, double horizon, Random& random);

/// Returns a lower bound on the `ttl_left` that `last_store` gives with the same `random`, for a key that
/// only this flow has. It skips draws in the order in which `last_store` makes them, so the two must change
/// together. `age` and `uses`, the uses expected in that time, are upper bounds. It is negative if the item
/// may be absent.
double least_ttl_left(const Demand::Flow& flow, double age, double uses, double horizon, Random random);

}  // namespace stampede
