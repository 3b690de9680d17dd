#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/mix.hpp"
#include "base/probing_map.hpp"
#include "models/cluster/shard_map.hpp"
#include "sim/random.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {

/// The order in which a migration comes to the keys of a cache.
///
/// Keys move in batches, one after another. Under Redis Cluster a batch is a slot, and otherwise all keys are
/// one batch. Within a batch, a real scan follows the hash table, which is unrelated to node or popularity.
class ScanOrder {
 public:
  ScanOrder(std::shared_ptr<const ShardMap> after, KeyNames& names)
      : after_(std::move(after)), names_(names) {
    for (const std::uint32_t slot : after_->partitioner().moved_slots()) batch_of_slot_[slot] = slots_++;
  }

  bool is_slotted() const { return slots_ > 0; }
  std::size_t batches() const { return std::max<std::size_t>(slots_, 1); }

  std::size_t batch_of(Key key) const {
    if (!is_slotted()) return 0;
    const std::size_t* batch = batch_of_slot_.find(after_->partitioner().slot(names_.text(key)).value_or(0));
    return batch != nullptr ? *batch : 0;
  }

  // A position is the share of the scan that comes before something.
  double start_of(std::size_t batch) const {
    return static_cast<double>(batch) / static_cast<double>(batches());
  }
  double position_of(Key key) const { return start_of(batch_of(key)) + within_batch(key) * start_of(1); }
  static double within_batch(Key key) { return unit_interval(mix(key.bits(), 0)); }

 private:
  std::shared_ptr<const ShardMap> after_;
  KeyNames& names_;
  KeyMap<std::size_t> batch_of_slot_;
  std::size_t slots_ = 0;
};

}  // namespace stampede
