#pragma once

#include <vector>

#include "results/files/table.hpp"
#include "results/report/json.hpp"

// This file counts the requests that each node got before and after a spike, or a remedy for a hot key, moved
// traffic between nodes. `ownership.csv` cannot show this, because no key changes its owner.

namespace stampede {

/// Returns the times, in order, that divide a run into the periods around its first few spikes and remedies.
/// A period ends at the next event of any kind. It takes the tables of `events.csv` and `hot_keys.csv`.
std::vector<double> traffic_boundaries(const ResultTable& events, const ResultTable& hot_keys);

/// Returns `{starts, rows: [{tier, node, requests}]}` from the table of `nodes.csv`, with a count of requests
/// for each period. A period starts with the first window that does not begin before its boundary. The result
/// is null if there is no boundary.
Json node_traffic_of(const ResultTable& nodes, const std::vector<double>& boundaries);

}  // namespace stampede
