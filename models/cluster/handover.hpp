#pragma once

#include <cstdint>
#include <functional>

#include "base/units.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {

/// Decides how keys pass from one placement to the next. It is asked only about keys whose owner changes.
class Handover {
 public:
  virtual ~Handover() = default;

  /// Calls `done` when every key has switched and the old owners are no longer needed.
  virtual void begin(std::function<void()> done) = 0;

  /// Returns whether a client whose view is that of the time `seen` sends the key to its new owner.
  virtual bool has_switched(Key /*key*/, Time /*seen*/) { return true; }
  /// Returns whether a miss on the new owner asks the old one.
  virtual bool falls_back(Time /*seen*/) const { return false; }
  /// Returns whether this client goes to the old owner first, and is redirected.
  virtual bool redirects(Key /*key*/, std::uint32_t /*client*/) { return false; }

  // These say how the handover goes if no traffic disturbs it. One that switches at once has no times.
  virtual Time planned_switch(Key /*key*/) { return -kNever; }
  virtual Time planned_end() const { return -kNever; }
  virtual bool brings_items() const { return false; }

  // These two are called for every key, before its owner is looked up.
  virtual void note_write(Key /*key*/) {}
  virtual void note_fill(Key /*key*/) {}

  virtual void keep_names(KeyNames& /*names*/) const {}
};

}  // namespace stampede
