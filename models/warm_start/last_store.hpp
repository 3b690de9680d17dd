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

/// Returns a time that `last_store` leaves an item's TTL at least, with the same draws, if one flow alone has
/// its key. The item's age, and the number of uses expected in that time, may be too high. It is negative if
/// the item may be absent.
double least_ttl_left(const Demand::Flow& flow, double age, double uses, double horizon, Random random);

}  // namespace stampede
