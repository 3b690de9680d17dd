#pragma once

#include <span>
#include <vector>

#include "models/fluid/fluid_queue.hpp"
#include "models/fluid/key_routes.hpp"

namespace stampede {

/// Each workload makes three kinds of call. Nobody waits for a background one, which is a fill in the cache
/// and a replica's copy of a write in the database.
enum class FlowKind : std::uint8_t { read, write, background };
inline constexpr std::size_t kFlowKinds = 3;

constexpr std::size_t index_of(WorkloadId workload, FlowKind kind) {
  return workload * kFlowKinds + static_cast<std::size_t>(kind);
}

/// The calls of one kind and workload to a tier, by how they spread over its nodes.
struct CallFlow {
  /// Most misses are of cold keys, so they follow the keys. Other calls follow the traffic, hot keys and all.
  double by_keys = 0;
  double by_traffic = 0;
  /// A retry goes back to the node where its key has just failed.
  double by_failures = 0;
  const Delay* service = nullptr;
  /// A caller waits for this many seconds.
  double patience = kEternity;
  /// Each call goes to every shard, and needs all their answers.
  bool is_scattered = false;
};

/// One node, as its tier's queues see it.
struct FluidNode {
  /// This is `kNoServer` for the cache nodes that are down, which are taken together.
  NodeId node;
  NodeCondition condition;
  /// This is the node's share of each kind of call, indexed by `index_of`.
  std::vector<NodeShare> shares;
  /// A retry is as likely to go to any other node, as when a client picks among replicas.
  bool is_picked_at_random = false;
  /// This is true for a node of the gutter.
  bool is_spare = false;
  /// A migration reads or writes this many items a second at the node.
  double copies = 0;
};

/// The queues of one tier. The busiest nodes each have their own, and the others share one for each
/// condition, so the work of a step does not depend on the number of nodes.
class TierQueues {
 public:
  /// Sets the tier's nodes after a change. `weights` says how much each kind of call counts in finding the
  /// busiest. Returns the factor by which the change scales the waits.
  double arrange(std::vector<FluidNode> servers, std::span<const double> weights,
                 const ServerSettings& settings);

  /// Tries a step with these calls, by `index_of`. It may be tried again with others before `commit`.
  void offer(std::span<const CallFlow> calls, double seconds);
  CallOutcome outcome(std::size_t index, bool is_retry) const {
    return outcome(index, is_retry, calls_[index].patience);
  }
  CallOutcome outcome(std::size_t index, bool is_retry, double patience) const;
  /// Returns how many nodes each call of this kind goes to.
  double nodes_asked(std::size_t index) const;
  void commit();

  /// The calls that a node is offered per second, and the ratio of their work to the node's capacity.
  struct Demand {
    double requests = 0;
    double load = 0;
  };
  /// These describe the last step that was tried.
  std::span<const CallFlow> calls() const { return calls_; }
  /// The calls are those of so many seconds, and so is the result.
  Demand demand_on(const FluidNode& server, std::span<const CallFlow> calls, double seconds) const;
  Demand busiest() const;
  double utilization() const;
  double waiting() const;
  double longest_wait() const;

  std::span<const FluidNode> servers() const { return servers_; }
  const ServerSettings& settings() const { return settings_; }

 private:
  /// Nodes that share one model of a queue, in which each node gets their mean load.
  struct Pool {
    FluidNode mean;
    std::vector<NodeId> nodes;
    /// This is each node's share of the retries of each kind of call.
    std::vector<double> failures;
    double backlog = 0;
    double calls = 0;
    FluidQueue queue;

    double size() const { return static_cast<double>(nodes.size()); }
  };

  void form_pools(std::span<const double> weights, const std::vector<double>& backlogs);
  double mean_wait() const;
  double work_of(const CallFlow& calls, const NodeCondition& condition) const;
  double first_share(const Pool& pool, std::size_t index) const;

  ServerSettings settings_;
  std::vector<FluidNode> servers_;
  std::vector<Pool> pools_;
  std::vector<CallFlow> calls_;
};

}  // namespace stampede
