#pragma once

#include <utility>

#include "models/rebalance/handover_setup.hpp"

namespace stampede {

/// Each key switches at a moment of its own, which spreads the same misses over a longer time.
class Ramp final : public Handover {
 public:
  explicit Ramp(const HandoverSetup& setup)
      : scheduler_(setup.scheduler),
        start_(setup.scheduler.now()),
        duration_(setup.options.time("duration")),
        turns_(setup.model.seed, "ramp") {}

  void begin(std::function<void()> done) override { scheduler_.at(start_ + duration_, std::move(done)); }

  bool has_switched(Key key, Time seen) override { return seen >= planned_switch(key); }
  Time planned_switch(Key key) override { return start_ + scaled(duration_, turns_[key.bits()].uniform()); }
  Time planned_end() const override { return start_ + duration_; }

 private:
  Scheduler& scheduler_;
  Time start_;
  Duration duration_;
  Stream turns_;
};

}  // namespace stampede
