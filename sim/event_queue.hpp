#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <queue>
#include <vector>

#include "base/key_index.hpp"
#include "base/units.hpp"

namespace stampede {

/// Gives events back by time; simultaneous ones by kind, and then in the order in which they were added.
///
/// It is a timing wheel. The tick that the clock is in has a small heap of its own, later ticks are
/// unordered lists, and whatever lies beyond one turn waits in a second heap. The length of a tick changes
/// the speed and never the order.
class EventQueue {
 public:
  struct Event {
    Time at;
    std::uint64_t order;
    std::uint32_t subject;
    Slot next = kNoSlot;

    std::uint8_t kind() const { return static_cast<std::uint8_t>(order >> kKindShift); }
    bool operator>(const Event& other) const { return at != other.at ? at > other.at : order > other.order; }
  };

  /// `spacing` is the usual time between two events.
  explicit EventQueue(Duration spacing);

  void push(Time at, std::uint8_t kind, std::uint32_t subject);

  /// Takes the first event, if it is due by `limit`.
  std::optional<Event> pop(Time limit) {
    if (current_.empty()) {
      if (next_tick_ > tick_of(limit)) return std::nullopt;
      advance();
    }
    const Event event = current_.top();
    if (event.at > limit) return std::nullopt;
    current_.pop();
    return event;
  }

 private:
  using Heap = std::priority_queue<Event, std::vector<Event>, std::greater<>>;
  static constexpr int kKindShift = 56;
  static constexpr std::int64_t kTicks = 1 << 16;
  static constexpr std::int64_t kNoTick = std::numeric_limits<std::int64_t>::max();

  std::int64_t tick_of(Time time) const { return time.count() >> tick_shift_; }
  void advance();
  std::int64_t first_tick_on_wheel() const;

  int tick_shift_;
  std::uint64_t pushed_ = 0;
  std::int64_t tick_ = 0;
  std::int64_t next_tick_ = kNoTick;  // the first after `tick_` that has an event
  Heap current_;
  Heap distant_;
  std::vector<Event> listed_;
  Slot unused_ = kNoSlot;
  std::size_t on_wheel_ = 0;
  std::vector<Slot> heads_;
  std::vector<std::uint64_t> occupied_;  // a bit for each head
};

}  // namespace stampede
