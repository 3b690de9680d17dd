#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "models/rebalance/migration.hpp"

namespace stampede {

/// Copies the rows whose shard changes. They are too many to list, so each copy runs between a pair of nodes
/// drawn in proportion to the rows that pass between them, and each key switches at a random point of the
/// progress. Whichever shard serves a row has its latest value, so no write is lost.
class DatabaseMigration final : public Migration {
 public:
  explicit DatabaseMigration(const HandoverSetup& setup)
      : Migration(setup), transfers_(setup.transfers), draws_(setup.model.seed, "migration") {
    for (const Transfer& transfer : transfers_) rows_up_to_.push_back(rows_ += transfer.rows);
  }

  bool has_switched(Key key, Time /*seen*/) override {
    return position_of(key) * std::round(rows_) <= static_cast<double>(copied_);
  }

 private:
  double position_of(Key key) override { return draws_[~key.bits()].uniform(); }
  void prepare(double progress) override { launched_ = copied_ = std::llround(progress * rows_); }

  std::optional<Copy> next_copy() override {
    if (static_cast<double>(launched_) >= std::round(rows_)) return std::nullopt;
    const auto drawn = std::ranges::lower_bound(rows_up_to_, draws_[launched_++].uniform() * rows_);
    const Transfer& transfer = transfers_[drawn - rows_up_to_.begin()];
    return Copy{transfer.from, transfer.to,
                static_cast<std::uint32_t>(std::min(transfer.mean_bytes, 0x1p31))};
  }

  void on_copied(const Copy& /*copy*/) override { ++copied_; }

  /// Rows cannot be left behind. Those of a dead shard are restored from a backup, at the target's own cost.
  bool on_unreachable(Copy& copy) override {
    if (cluster_[copy.from].health != Health::up) copy.from = copy.to;
    return true;
  }

  std::vector<Transfer> transfers_;
  std::vector<double> rows_up_to_;
  double rows_ = 0;
  Stream draws_;
  std::uint64_t launched_ = 0;
  std::uint64_t copied_ = 0;
};

}  // namespace stampede
