#pragma once

#include <map>
#include <span>
#include <vector>

#include "models/cluster/node.hpp"
#include "models/fluid/key_routes.hpp"

namespace stampede {

/// Says when clients have ejected a cache node that is down. They are all taken to do so at the mean time.
class EjectionFlow {
 public:
  /// Call this after each change, while the routes are still those from before it.
  void review(Time now, const Model& model, std::span<const Node> nodes, const ShardMap& shard_map,
              const KeyRoutes& routes);
  Time next_change() const;
  /// The nodes are in rising order.
  const std::vector<NodeId>& ejected() const { return ejected_; }
  /// Returns the share of a workload's requests that still go to ejected nodes of this health, because
  /// clients try them again without a probe.
  double tried_again(WorkloadId workload, Health health) const;

 private:
  struct Outage {
    Health health;
    /// This is the node's share of each workload's requests before it went down.
    std::vector<double> traffic;
    /// Clients need the first time to notice that it is down, and try it again after the second.
    Duration detection;
    Duration wait;
    Time ejected_at;
    Time restored_at = kNever;
  };

  Outage outage_of(NodeId id, const Node& node, const Model& model, const KeyRoutes& routes) const;

  Time now_{};
  bool probes_ = false;
  std::map<NodeId, Outage> outages_;
  std::vector<NodeId> ejected_;
};

}  // namespace stampede
