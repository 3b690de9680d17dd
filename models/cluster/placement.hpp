#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>

#include "base/large_vector.hpp"
#include "models/cluster/shard_map.hpp"
#include "workloads/keys/key_names.hpp"
#include "workloads/workload.hpp"

namespace stampede {

/// The keys that a run is likely to ask for. Only speed depends on it.
struct LikelyKeys {
  /// These describe a range of consecutive keys.
  Key first;
  std::uint64_t consecutive = 0;
  std::uint64_t others = 0;
};

/// A shard map as one run uses it: by `Key`, with its answers remembered in bounded memory.
class Placement {
 public:
  Placement(std::shared_ptr<const ShardMap> shard_map, KeyNames& names, const LikelyKeys& likely);

  NodeId owner(Key key) {
    if (is_single_) return single_;
    const NodeId known = recall(key);
    return known != 0 ? known - 1 : learn(key);
  }
  /// Finds the owners of a batch of keys that are not copies. That takes much less time than finding them
  /// one by one.
  void owners(std::span<const Arrival> arrivals, std::span<NodeId> nodes);
  void walk(Key key, const ShardMap::Visitor& visit);
  bool has_failover(Key key) { return shard_map_->partitioner().has_failover(names_->text(key)); }

  const std::shared_ptr<const ShardMap>& shard_map() const { return shard_map_; }

 private:
  // An answer is kept as the node plus 1, so that 0 is none.
  struct Remembered {
    Key key;
    NodeId node = 0;
  };
  struct Free {
    void operator()(NodeId* memory) const { std::free(memory); }
  };

  std::size_t place_of(Key key) const { return (key.bits() + (key.bits() >> 40) * kGoldenRatio) & mask_; }
  NodeId recall(Key key) const {
    if (key.bits() - likely_.first.bits() < listed_) return list_.get()[key.bits() - likely_.first.bits()];
    const Remembered& answer = others_[place_of(key)];
    return static_cast<NodeId>(answer.node * static_cast<int>(answer.key == key));
  }
  void remember(Key key, NodeId node);
  NodeId learn(Key key);
  void make_room();
  bool is_costly() const { return shard_map_->policy().kind->costly && !is_single_; }

  std::shared_ptr<const ShardMap> shard_map_;
  KeyNames* names_;
  bool is_single_;
  NodeId single_;
  LikelyKeys likely_;
  /// This has two bytes for each of the consecutive keys. Pages that no key touches take no memory.
  std::unique_ptr<NodeId, Free> list_;
  std::uint64_t listed_ = 0;
  /// This is a direct-mapped cache for all other keys.
  LargeVector<Remembered> others_;
  std::uint64_t mask_;
};

}  // namespace stampede
