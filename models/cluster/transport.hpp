#pragma once

#include <cstdint>
#include <functional>

#include "models/cache/server.hpp"
#include "models/cluster/world.hpp"
#include "models/database/server.hpp"

namespace stampede {

/// Carries a request to a node, through its queue and its service, and schedules the reply.
///
/// A request reaches its node at once and the reply takes both hops. That is the same as running the nodes'
/// clocks one hop behind the clients', and it saves an event.
class Transport {
 public:
  /// Given whether the node did the work.
  using Sequel = std::function<void(bool)>;

  /// If `hits_end_early`, a hit on which nothing else depends is counted when it is served, with no event.
  Transport(World& world, bool hits_end_early);

  void send(Request& request, Stage stage, NodeId to);
  /// Sends a request that nobody will wait for.
  void post(Request& request, Stage stage, NodeId to);
  /// Costs a node one service, for the cluster's own business.
  void run_errand(NodeId to, std::uint32_t bytes, Sequel sequel = {});

  void on_server_free(NodeId id);
  void on_answer_landed(NodeId id);
  void on_errand_reply(Request& request);

  /// Changes a node's health. One that goes down turns away all that wait for it.
  void set_health(NodeId id, Health health);
  /// Takes an abandoned request out of its node's queue, if it is still there.
  void cancel(Request& request);

  /// Makes sure that the request's timeouts will fire if it is still waiting at `until`. Most requests know
  /// that they will have one in time, and so never need a timer.
  void watch(Request& request, Time until);
  /// When its client stops waiting for the cache node that it is at; `kNever` if it is at none.
  Time cache_deadline(const Request& request) const;
  /// Gives a request its answer at that time.
  void deliver(Request& request, Answer answer, Time at);
  /// Gives the followers of the request's flight this answer, with its value, and ends the flight.
  void land(Request& leader, Answer answer, Time at);
  void discard(Request& request);

  /// They are counted only under a partitioner that bounds load.
  bool counts_in_flight(Tier tier) const { return counts_in_flight_[tier]; }
  std::uint64_t in_flight(Tier tier) const { return in_flight_[tier]; }

 private:
  void hold_up(Node& node, Request& request);
  void serve(Node& node, Request& request, Stage stage);
  Duration with_transfer(Node& node, const Request& request, Answer answer, Duration service);
  void turn_away(const Node& node, Request& request);
  void wake_when_free(Node& node, NodeId id);
  void count_database_time(const Request& request, Duration service, Time answered);
  bool ends_early(const Request& request, Time answered) const;
  void set_timers(Request& request, Time until);
  Duration round_trip(const Request& request) const;
  Duration random_round_trip(const Request& request) const;
  void count_in_flight(Node& node, int change);

  World& world_;
  const ClientOptions& clients_;
  PerTier<const TierOptions*> tiers_;
  CacheServer cache_;
  DatabaseServer database_;
  bool hits_end_early_;
  Duration cache_timeout_;
  std::optional<Duration> constant_round_trip_;
  PerTier<bool> counts_in_flight_;
  PerTier<std::uint64_t> in_flight_;
  Pool<Sequel> sequels_;
  Random errand_luck_;
};

}  // namespace stampede
