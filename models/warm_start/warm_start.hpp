#pragma once

#include "models/client/clients.hpp"

namespace stampede {

/// Fills the cache tier and the clients' own caches as the traffic at 0 s would have left them.
/// Throws an `InputError` if that cannot fit in memory.
void start_warm(World& world, const Traffic& traffic, const HotKeys& hot_keys, Clients& clients);

}  // namespace stampede
