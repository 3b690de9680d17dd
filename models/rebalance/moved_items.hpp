#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/cluster/cluster.hpp"
#include "models/rebalance/scan_order.hpp"
#include "models/store/items/untouched_items.hpp"
#include "workloads/key_sample.hpp"

namespace stampede {

/// The untouched items that one migration moves, of which it lists none.
///
/// The key sample says how many go from each node to each other, and their copies are drawn in proportion. An
/// item is at its target once the scan has passed its key. So the target finds it by asking what its source
/// held then. A home is a `NodeId`.
class MovedItems final : public InitialItems {
 public:
  /// Items that go from one node to another.
  struct Flow {
    NodeId from;
    NodeId to;
    double items = 0;
    std::uint32_t bytes = 0;
    /// The items are spread evenly over this many parts of the scan.
    double parts = 0;
  };

  /// The scan begins at the position `start`.
  MovedItems(Cluster& cluster, const std::shared_ptr<const ShardMap>& before,
             const std::shared_ptr<const ShardMap>& after, const KeySample& key_sample, double start);

  /// Takes the scan to the next item before this position, and returns its flow. If there is none, the scan
  /// goes on to the position and the result is null.
  const Flow* next_before(double position, Time now);
  /// Returns whether the key has an item that the scan has yet to come to.
  bool is_waiting(Key key, Time now);
  /// Leaves the key out, because it is listed or written, unless the scan has passed it.
  void leave_out(Key key);

  std::optional<Found> find(std::size_t home, Key key, double oldest) override;
  bool has_left(std::size_t home, Key key) override;

 private:
  /// A sampled item of a donor, which stands for so many.
  struct Held {
    double age;
    Time expires;
    double items;
  };

  struct Donor {
    /// Returns the share of the sampled items that have neither expired nor been evicted.
    double share_left(Time now) const;

    std::shared_ptr<UntouchedItems> items;
    std::vector<Held> sample;
    /// This is `share_left` as it was at the start of this part of the scan.
    double left = 1;
    std::size_t left_in_part = 0;
    /// This holds its state at the start of each part of the scan that it gives items to.
    std::map<std::size_t, UntouchedItems::State> states;
  };

  std::size_t part_of(double position) const;
  double start_of(std::size_t part) const {
    return static_cast<double>(part) / static_cast<double>(parts_.size());
  }
  /// Returns the nodes that keep a copy of the key after the migration, and kept none before.
  std::vector<NodeId> targets_of(Key key);
  void sample_flows(const KeySample& key_sample);
  void begin_part(Time now);
  void hand_over(const Flow& flow, Time now);
  double age_at(double position) const { return first_age_ - position; }

  Cluster& cluster_;
  Placement before_;
  Placement after_;
  ScanOrder order_;
  /// An item that has been moved is younger than any that its target started with, or was sent earlier.
  double first_age_;
  std::vector<Donor> donors_;
  std::vector<Flow> flows_;
  /// This lists, for each part of the scan, the flows that it has.
  std::vector<std::vector<std::size_t>> parts_;
  double position_ = 0;

  // These describe the part that the scan is in, which is the one before `next_part_`.
  std::size_t next_part_ = 0;
  std::vector<double> items_up_to_;
  std::uint64_t copies_ = 0;
  std::uint64_t launched_ = 0;
  /// This is the fraction of an item that earlier parts have left over.
  double remainder_ = 0;
};

}  // namespace stampede
