#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "models/client/throttles.hpp"
#include "models/control/failover.hpp"
#include "models/control/live_settings.hpp"

namespace stampede {

/// One batch of an event.
struct Step {
  const EventOptions& event;
  /// These are the position of the batch's first node among all the event's nodes, and the batch's size.
  std::size_t first;
  std::size_t size;
  /// This is empty for a join, whose nodes do not exist yet.
  std::span<const NodeId> nodes;
  std::span<const ClientFleet::Seat> seats;
  EventRecord& record;
  MovedKeys& moved;
  Pace& pace;
  /// Call this once, when everything that the step started has ended.
  std::function<void()> done;
};

/// Carries out each kind of event on the cluster.
class Actions {
 public:
  Actions(Backend& backend, Membership& membership, Failover& failover, Throttles& throttles,
          LiveSettings& settings)
      : model_(backend.model),
        scheduler_(backend.scheduler),
        cluster_(backend.cluster),
        network_(backend.network),
        membership_(membership),
        failover_(failover),
        throttles_(throttles),
        settings_(settings),
        flush_draws_(Stream(model_.seed, "flushes")[0]) {}

  void take(const Step& step);

 private:
  /// Lists the nodes that a step took down, each with its count of health changes at that time.
  using Outage = std::vector<std::pair<NodeId, std::uint32_t>>;

  void carry_out(const Step& step);
  void change_membership(const Step& step);
  void join(const Step& step, std::vector<Shard>& shards);
  void replace(const Step& step, std::vector<Shard>& shards);
  void reweight(const Step& step, std::vector<Shard>& shards);
  void crash(const Step& step);
  void restart(const Step& step);
  void slow(const Step& step);
  void flush(const Step& step);
  void fail(const Step& step);
  void set(const Step& step);
  void resize_stores();
  void change_clients(const Step& step);
  void undo_later(const Step& step, std::function<void()> undo);
  void update_error_share(NodeId node);
  Outage take_down(const Step& step);
  void mark_shards(const Step& step, const Outage& outage, bool down);

  const Model& model_;
  Scheduler& scheduler_;
  Cluster& cluster_;
  Network& network_;
  Membership& membership_;
  Failover& failover_;
  Throttles& throttles_;
  LiveSettings& settings_;
  Random flush_draws_;
  /// This holds, for each node, the `fail` events that are in force.
  std::map<NodeId, std::vector<const EventOptions*>> failures_;
};

}  // namespace stampede
