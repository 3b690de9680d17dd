#pragma once

#include <cstdint>
#include <span>

#include "models/client/ejected_nodes.hpp"
#include "sim/scheduler.hpp"

namespace stampede {

/// The clients' view of the cluster. It says nothing of a node's true health, which a client learns only from
/// the answers to its calls.
class ClientView {
 public:
  ClientView(const Scheduler& scheduler, Cluster& cluster, EjectedNodes& ejected)
      : scheduler_(scheduler), cluster_(cluster), ejected_(ejected) {}

  Time now() const { return scheduler_.now(); }
  const KeyVersions& versions() const { return cluster_.versions(); }
  Routing& routing(Tier tier) const { return cluster_.routing(tier); }
  /// Returns the tier's routing without the nodes whose keys this client has rehashed.
  Routing& routing(Tier tier, std::uint32_t client) const {
    return tier == Tier::cache ? ejected_.routing(client) : cluster_.routing(tier);
  }
  /// Returns the time of the membership that this client sees.
  Time seen_by(std::uint32_t client) const {
    return cluster_.view_delays().empty() ? scheduler_.now()
                                          : scheduler_.now() - cluster_.view_delays()[client];
  }
  /// Returns whether clients have been told to avoid a node that is not a member, such as a replica.
  bool avoids(NodeId node) const { return cluster_[node].is_ejected; }
  /// This also holds if the client itself has ejected the node, and rehashes its keys.
  bool avoids(NodeId node, std::uint32_t client) const {
    return avoids(node) || ejected_.has_rehashed(client, node);
  }

  std::span<const NodeId> replicas(NodeId node) const { return cluster_[node].replicas; }
  const std::vector<NodeId>& gutter() const { return cluster_.start().gutter; }

  /// Returns the calls that a balancer has sent and that are not yet answered.
  std::uint64_t in_flight(Tier tier) const { return cluster_.in_flight[tier]; }
  std::uint32_t in_flight(NodeId node) const { return cluster_[node].in_flight; }

 private:
  const Scheduler& scheduler_;
  Cluster& cluster_;
  EjectedNodes& ejected_;
};

}  // namespace stampede
