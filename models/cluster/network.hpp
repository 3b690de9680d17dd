#pragma once

#include <cstdint>
#include <optional>

#include "models/cluster/cluster.hpp"
#include "models/cluster/draws.hpp"
#include "models/cluster/layer.hpp"
#include "models/cluster/server.hpp"
#include "sim/round_trips.hpp"
#include "sim/scheduler.hpp"

namespace stampede {

/// The lowest layer for calls. It takes a call to its node, through the node's queue and service, and brings
/// the answer back.
///
/// A call reaches its node at once, and the answer takes both hops. That is the same as running the nodes'
/// clocks one hop behind the clients', and it saves an event.
class Network final : public CallLayer {
 public:
  Network(const Model& model, Scheduler& scheduler, Cluster& cluster, Calls& calls);

  void attach(Tier tier, Server& server) { servers_[tier] = &server; }
  /// The answers to background calls go here, and not up through the clients' layers.
  void attach_background(CallLayer& receiver) { background_ = &receiver; }

  void send(Call& call) override;
  void abandon(Call& call) override;
  HitTerms hit_terms() const override { return kAlways; }

  /// Gives the nodes the concurrency and the queue limits that are now in force.
  void on_settings_changed() override;

  /// Returns false during a warm-up in which every call is served at once.
  bool has_queues() const { return scheduler_.now() >= queues_from_; }

  /// Ends a service that was open-ended.
  void end_service(Call& call, Answer answer);
  /// Makes the answer reach the call's client at that time.
  void deliver(Call& call, Answer answer, Time at);
  Duration round_trip(const Call& call) const {
    return round_trips_.draw(
        [&] { return draws_.of(calls_.request(call), call, cluster_[call.node], Draw::network); });
  }
  /// Returns the round trip of the first lookup for this arrival.
  Duration round_trip(const Arrival& arrival) const {
    return round_trips_.draw([&] { return draws_.of_first_lookup(arrival, Draw::network); });
  }

  /// A node that goes down turns away every call in its queue.
  void set_health(NodeId id, Health health);

 private:
  void hold_up(Node& node, Call& call);
  bool gets_error(const Node& node, const Call& call) const;
  void turn_away(const Node& node, Call& call);
  void wake_when_free(Node& node, NodeId id);
  void on_server_free(std::uint32_t id);
  Call& dequeue(Node& node);
  void serve(Node& node, Call& call);
  void occupy(Node& node, Call& call, Service service);
  Duration with_transfer(Node& node, const Call& call, Service service);
  void on_answer_due(CallId id);
  void end(Call& call);
  void on_node_answered(std::uint32_t id) { count_in_flight(cluster_[static_cast<NodeId>(id)], -1); }
  void count_in_flight(Node& node, int change);

  const Model& model_;
  Scheduler& scheduler_;
  Cluster& cluster_;
  Calls& calls_;
  Draws draws_;
  Time queues_from_;
  PerTier<Server*> servers_;
  CallLayer* background_ = nullptr;
  RoundTrips round_trips_{model_.clients.network};
  PerTier<std::optional<Bytes>> bandwidths_;
  PerTier<bool> counts_in_flight_;
  Scheduler::Timer server_free_;
  Scheduler::Timer node_answered_;
  Scheduler::Timer answer_due_;
};

}  // namespace stampede
