#pragma once

#include <cstdint>
#include <string>

namespace stampede {

/// An ordinary cluster of 30 s, whose database is about 30% to 70% busy, with a small workload of
/// writes beside its reads, and one ordinary fault at 10 s. `more_events` goes after that fault in
/// the list of events. An even seed adds a TTL, a spike, a gradual rebalancing or ejection by the clients.
std::string random_incident(std::uint64_t seed, const std::string& more_events = "");

}  // namespace stampede
