#include "sim/event_queue.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace stampede {

EventQueue::EventQueue(Duration spacing)
    : tick_shift_(std::clamp(static_cast<int>(std::bit_width<std::uint64_t>(spacing.count())) - 3, 6, 20)),
      heads_(kTicks, kNoSlot),
      occupied_(kTicks / 64) {}

void EventQueue::push(Time at, std::uint8_t kind, std::uint32_t subject) {
  Event event{at, std::uint64_t{kind} << kKindShift | pushed_++, subject};
  const std::int64_t tick = tick_of(at);
  if (tick <= tick_) return current_.push(event);
  next_tick_ = std::min(next_tick_, tick);
  if (tick - tick_ >= kTicks) return distant_.push(event);

  if (unused_ == kNoSlot) {
    unused_ = static_cast<Slot>(listed_.size());
    listed_.emplace_back();
  }
  const Slot slot = std::exchange(unused_, listed_[unused_].next);
  const auto spoke = static_cast<std::size_t>(tick) % kTicks;
  event.next = std::exchange(heads_[spoke], slot);
  listed_[slot] = event;
  occupied_[spoke / 64] |= std::uint64_t{1} << (spoke % 64);
  ++on_wheel_;
}

void EventQueue::advance() {
  tick_ = next_tick_;
  const auto spoke = static_cast<std::size_t>(tick_) % kTicks;
  occupied_[spoke / 64] &= ~(std::uint64_t{1} << (spoke % 64));
  for (Slot slot = std::exchange(heads_[spoke], kNoSlot); slot != kNoSlot; --on_wheel_) {
    current_.push(listed_[slot]);
    slot = std::exchange(listed_[slot].next, std::exchange(unused_, slot));
  }
  for (; !distant_.empty() && tick_of(distant_.top().at) == tick_; distant_.pop())
    current_.push(distant_.top());
  next_tick_ = std::min(first_tick_on_wheel(), distant_.empty() ? kNoTick : tick_of(distant_.top().at));
}

std::int64_t EventQueue::first_tick_on_wheel() const {
  if (on_wheel_ == 0) return kNoTick;
  for (auto tick = static_cast<std::uint64_t>(tick_);; tick = (tick | 63) + 1) {
    const std::uint64_t ahead = occupied_[tick % kTicks / 64] >> (tick % 64);
    if (ahead != 0) return static_cast<std::int64_t>(tick) + std::countr_zero(ahead);
  }
}

}  // namespace stampede
