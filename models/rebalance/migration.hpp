#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "models/rebalance/handover_setup.hpp"

namespace stampede {

/// Copies items or rows from node to node at a set rate. Each copy takes one service at its source and then
/// one at its target, and crosses both their links. A copy that a full queue rejects is tried again.
class Migration : public Handover {
 public:
  explicit Migration(const HandoverSetup& setup);

  void begin(std::function<void()> done) final;
  Time planned_switch(Key key) final { return start_ + scaled(planned_end_ - start_, position_of(key)); }
  Time planned_end() const final { return planned_end_; }
  bool brings_items() const final { return true; }

 protected:
  struct Copy {
    NodeId from;
    NodeId to;
    std::uint32_t bytes;
    /// This is empty for a row or an item that is only one of many.
    std::optional<Key> key;
  };

  /// Returns the share of the migration that comes before the key.
  virtual double position_of(Key key) = 0;
  /// Gets ready to make the copies, of which this share has been made in a rehearsal.
  virtual void prepare(double progress) = 0;
  /// Returns the next copy to make, if any is left.
  virtual std::optional<Copy> next_copy() = 0;
  virtual void on_copied(const Copy& copy) = 0;
  /// This is called when one of the copy's nodes is down. Returns whether to try again.
  virtual bool on_unreachable(Copy& copy) = 0;

  Scheduler& scheduler_;
  Cluster& cluster_;

 private:
  void rehearse();
  void tick();
  void launch(Copy copy);
  void end_copy(Copy copy, bool was_made);

  BackgroundJobs& jobs_;
  Recorder& recorder_;
  Pace& pace_;
  double rate_;
  Time start_;
  Time planned_end_;
  Time rehearsed_until_;
  double rehearsed_items_ = 0;
  std::function<void()> done_;
  std::uint64_t under_way_ = 0;
  std::deque<Copy> to_repeat_;
};

}  // namespace stampede
