#pragma once

#include <utility>

#include "models/cluster/world.hpp"

namespace stampede {

/// Every key switches at once, but for a while a miss reads through the old owner.
class Fallback final : public Handover {
 public:
  explicit Fallback(const HandoverSetup& setup)
      : world_(setup.world), end_(setup.world.now + setup.options.time("duration")) {}

  void begin(std::function<void()> done) override { world_.at(end_, std::move(done)); }
  bool falls_back(Time seen) const override { return seen < end_; }

 private:
  World& world_;
  Time end_;
};

}  // namespace stampede
