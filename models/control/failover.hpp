#pragma once

#include <map>
#include <vector>

#include "models/control/membership.hpp"

namespace stampede {

/// Watches the primaries of the tiers that have replicas or `failover`. It keeps replicas in step, promotes
/// one when its primary has been down for long enough, and under full coverage stops the cache until then.
class Failover {
 public:
  Failover(const Model& model, Backend& backend, Membership& membership);

  /// Call it after anything that changes the health, the data or the membership of the tier's nodes.
  void review(Tier tier);
  /// Returns a record of each promotion so far.
  const std::vector<EventRecord>& promotions() const { return promotions_; }

 private:
  /// One unbroken period in which a primary is down.
  struct PrimaryOutage {
    Time since;
    bool is_detected = false;
    bool is_promoting = false;
    bool has_quorum = true;
  };

  bool has_majority(Tier tier) const;
  bool is_detected(NodeId primary, const FailoverOptions& options, bool has_quorum);
  void later(Duration delay, NodeId primary, void (Failover::*step)(NodeId, PrimaryOutage&));
  void detect(NodeId primary, PrimaryOutage& outage);
  void promote(NodeId primary, PrimaryOutage& outage);
  void swap_roles(NodeId primary, NodeId replica);

  const Model& model_;
  Scheduler& scheduler_;
  Cluster& cluster_;
  Recorder& recorder_;
  Membership& membership_;
  PerTier<Server*> servers_;
  std::map<NodeId, PrimaryOutage> outages_;
  std::vector<EventRecord> promotions_;
};

}  // namespace stampede
