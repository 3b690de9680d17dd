#pragma once

#include "models/cache/cache_replication.hpp"
#include "models/cache/leases.hpp"

namespace stampede {

/// Serves the calls that reach the front of a cache node's queue.
class CacheServer final : public Server {
 public:
  /// A model with no cache gets a server that is never called.
  CacheServer(const Model& model, const Scheduler& scheduler, const Cluster& cluster, Calls& calls,
              Network& network, BackgroundJobs& jobs);

  Service serve(Node& node, Call& call) override;
  void finish(Call& call) override { leases_.end_fill(call); }
  LostChanges promote(const Node& replica) override { return replication_.promote(replica); }

  /// Returns how long the first lookup for this arrival takes on a node that has not been slowed.
  Duration lookup_time(const Arrival& arrival) const {
    return model_.cache_service(arrival.workload).draw(draws_.of_first_lookup(arrival, Draw::service));
  }
  Leases& leases() { return leases_; }

 private:
  const Delay& service_of(const Request& request, const Call& call) const;
  Answer execute(Node& node, const Request& request, Call& call);
  Answer look_up(Store& store, const Request& request, Call& call);
  Answer look_up_at_replica(Node& replica, const Request& request, Call& call);
  Answer hit(Store& store, Slot slot, const Call& call);
  bool is_due_for_refresh(const Store& store, Slot slot, const Request& request, const Call& call) const;
  Answer refresh(Store& store, Slot slot, const Request& request, const Call& call);
  void change(Node& node, const Request& request, const Call& call);
  void replicate(const Node& node, const Request& request, const Call& call);
  Time expiry_of(const Request& request, const Call& call) const;
  void put(Node& node, const Request& request, const Call& call);
  Slot find_unexpired(Store& store, Key key) const;

  const Model& model_;
  const CacheOptions no_cache_;
  const CacheOptions& options_;
  const Scheduler& scheduler_;
  const Cluster& cluster_;
  Calls& calls_;
  Draws draws_;
  Leases leases_;
  CacheReplication replication_;
};

}  // namespace stampede
