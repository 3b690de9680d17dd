#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "models/rebalance/migration.hpp"
#include "models/rebalance/moved_items.hpp"
#include "models/rebalance/scan_order.hpp"

namespace stampede {

/// Copies the cached items whose owner changes. A key switches when its item arrives, or at once if
/// it has none.
///
/// Under Redis Cluster an item leaves its source as it moves, and a client learns of the move from a
/// redirect.
class CacheMigration final : public Migration {
 public:
  explicit CacheMigration(const HandoverSetup& setup)
      : Migration(setup),
        model_(setup.model),
        key_sample_(setup.key_sample),
        before_(setup.before),
        after_(setup.after),
        order_(after_, cluster_.names()) {}

  bool has_switched(Key key, Time seen) override;
  bool redirects(Key key, std::uint32_t client) override;
  void note_write(Key key) override;
  void note_fill(Key key) override;
  void keep_names(KeyNames& names) const override;

 private:
  struct Batch {
    std::vector<Key> keys;
    std::size_t launched = 0;
    std::size_t waiting = 0;
  };

  double position_of(Key key) override { return order_.position_of(key); }
  void prepare(double progress) override;
  std::optional<Copy> next_copy() override;
  void on_copied(const Copy& copy) override;
  bool on_unreachable(Copy& copy) override;

  Routing& routing() { return cluster_.routing(Tier::cache); }
  NodeId source_of(Key key);
  std::optional<NodeId> target_of(Key key);
  void enlist(Key key);
  void let_switch(Key key);
  void finish_batches();

  const Model& model_;
  const KeySample& key_sample_;
  std::shared_ptr<const ShardMap> before_;
  std::shared_ptr<const ShardMap> after_;
  ScanOrder order_;
  /// This is null if every item is listed. The rest of the fields are for the listed ones.
  MovedItems* untouched_ = nullptr;
  std::vector<Batch> batches_;
  /// These keys stay with their old owner until they are copied. Each maps to its batch.
  KeyMap<std::size_t> waiting_;
  /// These are the batch whose copies are being launched, and the number of leading batches that
  /// have fully arrived.
  std::size_t open_batch_ = 0;
  std::size_t finished_batches_ = 0;
  /// This holds, for each client, how many batches it knows to have moved.
  std::vector<std::size_t> known_batches_;
};

}  // namespace stampede
