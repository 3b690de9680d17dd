#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "models/cluster/cluster.hpp"

namespace stampede {

/// The cache nodes that each client has ejected, and where its keys go if it rehashes them.
class EjectedNodes {
 public:
  EjectedNodes(const std::optional<EjectionOptions>& options, Cluster& cluster)
      : cluster_(cluster), is_shared_(options && options->shared), rehashes_(options && options->rehash) {}

  /// The clients of one group share one list of ejected nodes. Each client is its own group unless
  /// ejection is `shared`.
  std::uint32_t group_of(std::uint32_t client) const { return is_shared_ ? 0 : client; }

  /// Returns the number of the cache's members, ejected or not.
  std::size_t members() const { return cluster_.routing(Tier::cache).latest()->shards().size(); }
  const OwnEjection& settings_of(NodeId node) const { return cluster_[node].ejection; }
  void eject(std::uint32_t group, NodeId node);
  void restore(std::uint32_t group, NodeId node);

  bool has_rehashed(std::uint32_t client, NodeId node) const {
    const GroupView* view = views_.empty() ? nullptr : views_.find(group_of(client));
    return view != nullptr && std::ranges::binary_search(view->nodes, node);
  }
  /// Returns the routing that this client uses for the cache.
  Routing& routing(std::uint32_t client) {
    GroupView* view = views_.empty() ? nullptr : views_.find(group_of(client));
    return view != nullptr ? rehashed(*view) : cluster_.routing(Tier::cache);
  }

 private:
  /// The latest membership with some of its nodes taken out.
  struct Rehash {
    std::shared_ptr<const ShardMap> from;
    Routing routing;
  };
  struct GroupView {
    /// The ejected nodes are in rising order.
    std::vector<NodeId> nodes;
    std::shared_ptr<Rehash> rehash;
  };

  Routing& rehashed(GroupView& view);
  std::shared_ptr<Rehash> rehash_without(const std::vector<NodeId>& nodes);

  Cluster& cluster_;
  bool is_shared_;
  bool rehashes_;
  /// Only groups that rehash and have ejected a node are listed.
  KeyMap<GroupView> views_;
  /// Groups that have ejected the same nodes share a routing, which is slow to build.
  std::map<std::vector<NodeId>, std::shared_ptr<Rehash>> known_;
};

}  // namespace stampede
