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
  /// A hit waits on memory three times. Each wait begins so many arrivals ahead.
  static constexpr std::size_t kIndexLead = 10;
  static constexpr std::size_t kItemLead = 6;
  static constexpr std::size_t kLinksLead = 2;

  /// What is known of an arrival before its time.
  struct Sight {
    Key key;
    Node* node;
    Store* store;
    Slot guess;

    void fetch_index() const { store->items().prefetch_index(key); }
    void fetch_item() { guess = store->items().prefetch_item(key); }
    void fetch_links() const { store->items().prefetch_neighbours(guess); }
  };

  World& world_;
  bool may_settle_;
  Duration round_trip_;
  Duration patience_;
  /// What was foreseen holds until the next scripted action, which may move keys or empty a node.
  std::uint64_t valid_after_actions_ = kNotValid;
  std::array<Sight, kBatch + kIndexLead> sights_{};
};

}  // namespace stampede
