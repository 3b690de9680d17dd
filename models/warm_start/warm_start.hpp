#pragma once

#include "models/client/local_caches.hpp"
#include "models/warm_start/cluster_history.hpp"
#include "models/warm_start/demand.hpp"
#include "models/warm_start/warm_start_work.hpp"

namespace stampede {

/// Throws an `InputError` if the listed items cannot fit in memory.
WarmStartWork warm_start_work(const Model& model);

/// Fills the cache tier and the clients' own caches as a long time under these rates would have left them.
/// `history` is null unless the run starts after the scenario's 0 s. Throws an `InputError` if that cannot
/// fit in memory.
void start_warm(Cluster& cluster, const Traffic& traffic, const HotKeys& hot_keys, LocalCaches& local_caches,
                const EarlierRates& rates, ClusterHistory* history);

}  // namespace stampede
