#include "sim/station.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

namespace stampede {

[[gnu::noinline]] std::size_t Station::busy(Time now) {
  while (free_at_.size() > 1 && free_at_.front() <= now) {
    std::ranges::pop_heap(free_at_, std::greater<>());
    free_at_.pop_back();
  }
  return free_at_.front() <= now ? 0 : free_at_.size();
}

void Station::occupy(Time now, Time until) {
  booked_nanos_ += static_cast<double>((until - now).count());
  if (options_.concurrency == 1) {
    free_at_.front() = until;
  } else {
    free_at_.front() <= now ? replace_first(until) : add_server(until);
  }
}

[[gnu::noinline]] void Station::add_server(Time until) {
  free_at_.push_back(until);
  std::ranges::push_heap(free_at_, std::greater<>());
}

/// The new time is usually among the latest, so the hole sinks to a leaf with no branch and then rises.
[[gnu::noinline]] void Station::replace_first(Time until) {
  const std::span heap(free_at_);
  std::size_t hole = 0;
  for (std::size_t child = 1; child < heap.size(); hole = child, child = 2 * hole + 1) {
    child +=
        static_cast<std::size_t>(heap[std::min(child + 1, heap.size() - 1)].count() < heap[child].count());
    heap[hole] = heap[child];
  }
  for (; hole > 0 && until < heap[(hole - 1) / 2]; hole = (hole - 1) / 2) heap[hole] = heap[(hole - 1) / 2];
  heap[hole] = until;
}

std::uint32_t Station::booked_after(Time now) {
  if (bookings_.empty() || bookings_.back() <= now) {
    bookings_.clear();
    return 0;
  }
  while (bookings_.front() <= now) bookings_.pop_front();
  return static_cast<std::uint32_t>(bookings_.size());
}

void Station::book(Time now, Duration service) {
  queue_max_ = std::max(queue_max_, booked_after(now) + 1);
  bookings_.push_back(next_free());
  occupy(next_free(), next_free() + service);
}

void Station::block(Time now, Time until) {
  blocked_until_.push(until);
  blocked(now);
}

std::size_t Station::blocked(Time now) {
  while (!blocked_until_.empty() && blocked_until_.top() <= now) blocked_until_.pop();
  return blocked_until_.size();
}

void Station::enqueue(Job job, Time now) {
  queue_.push_back(job);
  queue_max_ = std::max(queue_max_, ++waiting_ + booked_after(now));
}

Station::Job Station::dequeue() {
  const Job job = options_.newest_first ? queue_.back() : queue_.front();
  options_.newest_first ? queue_.pop_back() : queue_.pop_front();
  --waiting_;
  return job;
}

void Station::withdraw(Job job) {
  queue_.erase(std::ranges::find(queue_, job));
  --waiting_;
}

Station::Load Station::take_load(Time now) {
  double ahead_nanos = 0;
  for (const Time free : free_at_)
    ahead_nanos += static_cast<double>(std::max(free - now, Duration{}).count());
  const double busy_nanos = std::exchange(booked_nanos_, ahead_nanos) - ahead_nanos;
  const auto span_nanos = static_cast<double>((now - std::exchange(reported_until_, now)).count());
  return {std::clamp(busy_nanos / span_nanos / options_.concurrency, 0.0, 1.0),
          std::exchange(queue_max_, waiting_)};
}

}  // namespace stampede
