#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/cluster/cluster_state.hpp"

namespace stampede {

/// Finds how many queries a second the database could serve, if they were like those that it is sent.
class DatabaseCapacity {
 public:
  /// The model is that of the run's start, which a load test was measured under.
  explicit DatabaseCapacity(const Model& initial)
      : load_tested_(initial.database), sent_(initial.workloads.size()) {}

  void add(WorkloadId workload, double reads, double writes) {
    sent_[workload].reads += reads;
    sent_[workload].writes += writes;
  }

  /// Returns the capacity for the queries that were added since the last call, under the settings in force.
  template <class AnyNode>
  double take(const Model& model, std::span<AnyNode> nodes) {
    const QueryCost cost = take_cost(model);
    double total = 0;
    for (const NodeState& node : nodes) {
      if (node.tier != Tier::database || node.role == Role::replica || !node.is_listed) continue;
      Readers readers;
      for (const NodeId id : node.replicas) {
        if (!model.database.replicas_serve_reads || nodes[id].health != Health::up) continue;
        readers = {readers.count + 1, std::max(readers.slowdown, nodes[id].slowdown)};
      }
      total += of_shard(node, readers, cost);
    }
    return total;
  }

 private:
  struct Queries {
    double reads = 0;
    double writes = 0;
  };
  /// A query takes these shares of a node's second on average: as a read, as a write, and as a write that a
  /// replica applies.
  struct QueryCost {
    double read = 0;
    double write = 0;
    double apply = 0;
  };
  /// The replicas that share a shard's reads evenly, so that the slowest of them is full first.
  struct Readers {
    double count = 0;
    double slowdown = 0;
  };

  QueryCost take_cost(const Model& model);
  static double of_shard(const NodeState& primary, Readers readers, QueryCost cost);

  DatabaseOptions load_tested_;
  std::vector<Queries> sent_;
};

}  // namespace stampede
