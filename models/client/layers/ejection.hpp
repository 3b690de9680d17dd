#pragma once

#include <cstdint>
#include <vector>

#include "models/client/client_context.hpp"
#include "models/client/ejected_nodes.hpp"

namespace stampede {

/// Detects failed cache nodes. After some failures in a row from a node, a client ejects it and
/// fails its calls to it at once. Later it uses the node again, either without a check, as twemproxy does, or
/// once a probe has been answered, as mcrouter does.
class Ejection final : public CallLayer {
 public:
  Ejection(const ClientContext& context, const EjectionOptions& options, const Duration& cache_timeout,
           EjectedNodes& ejected);

  /// Has so many clients eject a node that they noticed to be down before the run began.
  void eject_from_start(NodeId node, std::uint32_t clients);

  void send(Call& call) override;
  void receive(Call& call, Answer answer) override;
  void abandon(Call& call) override;

  HitTerms hit_terms() const override { return kIfAsked; }
  bool allows(EarlyHit& /*hit*/) override { return suspects_.empty(); }
  void note(const EarlyHit& hit) override;

 private:
  /// One group of clients and one node.
  struct Link {
    std::uint32_t group;
    NodeId node;

    std::uint64_t bits() const { return std::uint64_t{group} << 16 | node; }
  };
  struct Suspicion {
    std::uint32_t failures = 0;
    /// The node has been tried again this many times since it last answered.
    std::uint32_t retries = 0;
    Time last_failure = -kNever;
    bool is_ejected = false;
  };
  /// An early hit's answer, which will end a run of failures if one begins before it arrives.
  struct Success {
    Time at;
    Link link;
  };

  Link link_of(const Call& call) const {
    return {ejected_.group_of(context_.calls.request(call).client), call.node};
  }
  bool counts(CallFault fault) const { return std::ranges::count(options_.counts, fault) > 0; }
  bool is_success(Answer answer) const;
  void on_success(Link link);
  void on_fault(Link link, CallFault fault);
  void eject(Link link, Suspicion& suspicion);
  void retry_later(Link link, Suspicion& suspicion);
  void set(Scheduler::Timer timer, Time at, Link link);
  Link take(Slot slot);
  void on_success_due(Slot slot) { on_success(take(slot)); }
  void on_timeout_due(Slot slot) { on_fault(take(slot), CallFault::timeout); }
  void on_retry_due(Slot slot);
  void restore(Link link);

  ClientContext context_;
  const EjectionOptions& options_;
  const Duration& cache_timeout_;
  EjectedNodes& ejected_;
  Scheduler::Timer success_timer_;
  Scheduler::Timer timeout_timer_;
  Scheduler::Timer retry_timer_;
  /// These are the links whose last call failed, or whose node is ejected.
  KeyMap<Suspicion> suspects_;
  /// This counts the nodes that each group has ejected.
  KeyMap<std::uint32_t> ejections_;
  /// This holds the time at which each call would time out.
  Column<Time> deadlines_;
  std::vector<Success> successes_;
  /// This holds the link of each timer that is set.
  Pool<Link> timed_;
};

}  // namespace stampede
