#pragma once

#include <map>

#include "models/cluster/background_jobs.hpp"
#include "models/cluster/replication_log.hpp"

namespace stampede {

/// Maintains the replicas of cache nodes. A replica shares its primary's store, so it is warm and takes no
/// memory. A log holds the changes that it has not yet received. Its reads get the older values from that
/// log, and a failover undoes those changes.
class CacheReplication {
 public:
  CacheReplication(const CacheOptions& options, const Scheduler& scheduler, const Cluster& cluster,
                   BackgroundJobs& jobs)
      : options_(options), scheduler_(scheduler), cluster_(cluster), jobs_(jobs) {}

  /// Call this just before the call changes its key at a node that has replicas.
  [[gnu::noinline]] void note_change(const Request& request, const Call& call, std::uint32_t bytes,
                                     Random random) {
    const Node& primary = cluster_[call.node];
    if (options_.replicas_serve_reads) jobs_.replicate(primary, options_, request.workload, bytes);
    const Duration lag = options_.replica_lag.draw(random);
    if (lag == Duration{}) return;
    const Slot slot = primary.store->find(request.key, scheduler_.now());
    log_of(call.node).add({scheduler_.now() + lag, request.key,
                           slot != kNoSlot ? std::optional(primary.store->value(slot)) : std::nullopt,
                           call.kind});
  }

  /// Returns the oldest change to the key that this replica has not received, or null if it is up to date.
  const ReplicationLog::Change* oldest_missing(const Node& replica, Key key) {
    return log_of(replica.primary).oldest_missing(key);
  }

  /// Takes out of the replica's store what it had not received. Returns what is lost.
  LostChanges promote(const Node& replica) {
    return logs_[replica.primary].log.lose(
        cluster_[replica.primary], [&](const ReplicationLog::Change& change) {
          change.before ? replica.store->put(change.key, *change.before, scheduler_.now())
                        : replica.store->erase(change.key);
        });
  }

 private:
  struct Entry {
    ReplicationLog log;
    std::uint32_t wipes = 0;
  };

  /// A primary that is up and has lost its data has emptied its replicas too, so they miss nothing.
  ReplicationLog& log_of(NodeId id) {
    const Node& primary = cluster_[id];
    Entry& entry = logs_[id];
    if (primary.health == Health::up && entry.wipes != primary.wipes) entry = {{}, primary.wipes};
    entry.log.catch_up(primary, scheduler_.now());
    return entry.log;
  }

  const CacheOptions& options_;
  const Scheduler& scheduler_;
  const Cluster& cluster_;
  BackgroundJobs& jobs_;
  std::map<NodeId, Entry> logs_;
};

}  // namespace stampede
