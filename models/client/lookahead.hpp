#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "models/cluster/world.hpp"

namespace stampede {

/// Two shortcuts that come from seeing a batch of arrivals before they happen. Neither changes a result.
///
/// Finding a key in a large cache waits on memory, so the whole batch's waits are begun together. And most
/// reads are hits that nothing can come between: no undecided request is ahead of them at their node, and no
/// event is due before their turn. Such a one is counted on the spot, and never becomes a `Request`.
class Lookahead {
 public:
  /// `hits_are_plain` if no client does more with a read than send it to its key's owner and take the hit.
  Lookahead(World& world, bool hits_are_plain);

  void begin(std::span<const Arrival> batch);
  /// Whether the batch's arrival at this index was such a hit.
  bool settles(const Arrival& arrival, std::size_t index);

 private:
  static constexpr std::uint64_t kNotValid = ~std::uint64_t{0};

  World& world_;
  bool may_settle_;
  Duration round_trip_;
  Duration patience_;
  /// What was foreseen holds until the next scripted action, which may move keys or empty a node.
  std::uint64_t valid_after_actions_ = kNotValid;
  std::array<NodeId, kBatch> owners_{};
  std::array<Slot, kBatch> guesses_{};
};

}  // namespace stampede
