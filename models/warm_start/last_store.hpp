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
/// `horizon`. `span` is that of the requests since, of which any may be a delete. Returns nothing if that use
/// did not leave the item in the store, or one of those was.
std::optional<LastStore> last_store(const Demand::Parts& parts, double age, double span, double horizon,
                                    Random& random);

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

/// Returns the version of a value that a client stored at this time, of a key that has so many writes a
/// second. It is before 0 s if another client has written the key since, and after the scenario's start.
Time version_in_local_cache(const Model& model, double writes, Time stored, Random& random);

}  // namespace stampede
