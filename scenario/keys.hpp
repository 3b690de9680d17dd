#pragma once

#include <vector>

#include "models/options/model.hpp"
#include "results/judgement/tolerances.hpp"
#include "scenario/key_table.hpp"

// Every key of a scenario has one row in one of these tables. A policy's own row declares its options.

namespace stampede {

extern const KeyTable<Model> kTopKeys;
extern const KeyTable<WorkloadOptions> kWorkloadKeys;
extern const KeyTable<WorkloadCache> kWorkloadCacheKeys;
extern const KeyTable<TraceOptions> kTraceKeys;
extern const KeyTable<UserOptions> kUserKeys;
extern const KeyTable<ClientOptions> kClientKeys;
extern const KeyTable<Member> kNodeKeys;
extern const KeyTable<FailoverOptions> kFailoverKeys;
extern const KeyTable<Replica> kOwnReplicaKeys;
extern const KeyTable<CacheOptions> kCacheKeys;
extern const KeyTable<DatabaseOptions> kDatabaseKeys;
extern const KeyTable<EventOptions> kEventKeys;
extern const KeyTable<HotKeyOptions> kHotKeyKeys;
extern const KeyTable<Tolerances> kRecoveryKeys;

/// Returns the keys that can change during a run. `workload.NAME` stands for this workload.
std::vector<LiveKey<Model>> live_keys(std::size_t workload = 0);

}  // namespace stampede
