#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "base/key_index.hpp"
#include "base/units.hpp"

namespace stampede {

/// Returns events in order of time. Simultaneous ones are ordered by kind, and then by when they were added.
///
/// It is a timing wheel, with a sorted list for each tick. An event that lies beyond one turn, or that would
/// have to go deep into a list, waits in a heap. The length of a tick changes the speed and never the order.
class EventQueue {
 public:
  struct Due {
    Time at;
    std::uint32_t subject;
    std::uint8_t kind;
  };

  /// `spacing` is the usual time between two events.
  explicit EventQueue(Duration spacing);

  void push(Time at, std::uint8_t kind, std::uint32_t subject) { push(at, kind, subject, pushed_++); }

  /// Simultaneous events of one kind are ordered by `rank`.
  void push(Time at, std::uint8_t kind, std::uint32_t subject, std::uint64_t rank) {
    const std::uint64_t order = std::uint64_t{kind} << kKindShift | rank;
    const std::uint64_t tick = tick_of(at);
    if (tick - tick_ >= kTicks) return push_aside(at, order, subject);
    if (unused_ == kNoSlot) return grow_and_push(at, order, subject);
    // The bits say whether the list is empty. Its head has seldom been used lately, and would be
    // slow to read.
    std::uint64_t& word = occupied_[tick % kTicks / 64];
    Slot* link = &heads_[tick % kTicks];
    Slot next = kNoSlot;
    if ((word >> (tick % 64) & 1) != 0) {
      if ((link = link_for(link, at, order)) == nullptr) return push_aside(at, order, subject);
      next = *link;
    }
    const Slot slot = *link = std::exchange(unused_, listed_[unused_].next);
    listed_[slot] = {at, order, subject, next};
    word |= std::uint64_t{1} << (tick % 64);
    occupied_words_[tick % kTicks / 4096] |= std::uint64_t{1} << (tick / 64 % 64);
    first_listed_ = std::min(first_listed_, at);
    first_ = std::min(first_, at);
  }

  /// Every event is due by this time.
  static constexpr Time kEndOfTime = Time::max() - Duration(1);

  bool is_any_due(Time limit) const { return first_ <= limit; }

  /// Takes the first event, of which there must be one.
  Due pop() {
    const Time at = first_;
    tick_ = std::max(static_cast<std::int64_t>(tick_), static_cast<std::int64_t>(tick_of(at)));
    Slot& head = heads_[tick_ % kTicks];
    if (first_aside_ == at && (first_listed_ != at || listed_[head] > aside_.top())) return pop_aside();

    const Slot slot = head;
    const Due due{at, listed_[slot].subject, listed_[slot].kind()};
    head = std::exchange(listed_[slot].next, std::exchange(unused_, slot));
    std::uint64_t& word = occupied_[tick_ % kTicks / 64];
    word &= ~(std::uint64_t{head == kNoSlot} << (tick_ % 64));
    occupied_words_[tick_ % kTicks / 4096] &= ~(std::uint64_t{word == 0} << (tick_ / 64 % 64));
    first_listed_ = find_first_listed();
    first_ = std::min(first_listed_, first_aside_);
    return due;
  }

 private:
  static constexpr int kKindShift = 56;
  static constexpr std::uint64_t kTicks = 1 << 15;
  static constexpr Time kNothing = Time::max();

  struct Event {
    Time at;
    std::uint64_t order;
    std::uint32_t subject;
    Slot next = kNoSlot;

    std::uint8_t kind() const { return static_cast<std::uint8_t>(order >> kKindShift); }
    bool operator>(const Event& other) const { return at != other.at ? at > other.at : order > other.order; }
  };

  /// The tick of a time before 0 s wraps round, so such an event waits in the heap.
  std::uint64_t tick_of(Time time) const { return static_cast<std::uint64_t>(time.count() >> tick_shift_); }
  Slot* link_for(Slot* link, Time at, std::uint64_t order);
  void push_aside(Time at, std::uint64_t order, std::uint32_t subject);
  void grow_and_push(Time at, std::uint64_t order, std::uint32_t subject);
  Due pop_aside();

  Time find_first_listed() const {
    const std::uint64_t ahead = occupied_[tick_ % kTicks / 64] >> (tick_ % 64);
    return ahead != 0 ? listed_[heads_[(tick_ + std::countr_zero(ahead)) % kTicks]].at
                      : find_in_later_words();
  }
  Time find_in_later_words() const;

  int tick_shift_;
  std::uint64_t pushed_ = 0;
  /// This is the tick of the last event taken. The wheel holds the turn that begins with it.
  std::uint64_t tick_ = 0;
  Time first_ = kNothing;
  Time first_listed_ = kNothing;
  Time first_aside_ = kNothing;
  std::vector<Event> listed_;
  Slot unused_ = kNoSlot;
  std::vector<Slot> heads_;
  std::array<std::uint64_t, kTicks / 64> occupied_{};          // This has a bit for each head.
  std::array<std::uint64_t, kTicks / 4096> occupied_words_{};  // This has a bit for each word of `occupied_`.
  std::priority_queue<Event, std::vector<Event>, std::greater<>> aside_;
};

}  // namespace stampede
