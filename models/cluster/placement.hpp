#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/cluster/arrangement.hpp"
#include "workloads/key_names.hpp"
#include "workloads/workload.hpp"

namespace stampede {

/// An arrangement as one run uses it: by `Key`, with its latest answers remembered.
class Placement {
 public:
  /// `keys` is about how many distinct keys it will be asked for.
  Placement(std::shared_ptr<const Arrangement> arrangement, KeyNames& names, std::uint64_t keys);

  NodeId owner(Key key) {
    if (is_single_) return arrangement_->seats().front().node;
    Known& known = place_of(key);
    if (known.key != key) known = {key, look_up(key)};
    return known.node;
  }
  /// The owners of several keys that are no copies. Together they take much less time than one by one.
  void owners(std::span<const Arrival> arrivals, std::span<NodeId> nodes);
  void walk(Key key, const Arrangement::Visitor& visit);

  const std::shared_ptr<const Arrangement>& arrangement() const { return arrangement_; }

 private:
  struct Known {
    Key key{~std::uint64_t{0}};
    NodeId node = 0;
  };

  Known& place_of(Key key) { return known_[(key.bits() + (key.bits() >> 40) * kGoldenRatio) & mask_]; }
  NodeId look_up(Key key);

  std::shared_ptr<const Arrangement> arrangement_;
  KeyNames* names_;
  bool is_single_;
  std::uint64_t mask_;
  std::vector<Known> known_;
};

}  // namespace stampede
