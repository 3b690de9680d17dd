#include "sim/station.hpp"

#include <span>
#include <utility>

namespace stampede {

void Station::set_options(const StationOptions& options, Time now) {
  const double lost_servers = static_cast<double>(options_.concurrency) - options.concurrency;
  former_capacity_nanos_ += lost_servers * static_cast<double>((now - reported_until_).count());
  options_ = options;
  recount_servers(now);
}

void Station::hold(Time now) {
  held_.add(now, 1);
  recount_servers(now);
}

void Station::release(Time now) {
  held_.add(now, -1);
  recount_servers(now);
}

/// If more services are under way than there are servers, the first to end free none, and so are forgotten.
[[gnu::noinline]] void Station::recount_servers(Time now) {
  servers_ = static_cast<std::uint32_t>(std::max<std::int64_t>(options_.concurrency - held_.level(), 0));
  std::ranges::make_heap(free_at_, std::greater<>());
  while (free_at_.size() > 1 && (free_at_.size() > servers_ || free_at_.front() <= now)) {
    std::ranges::pop_heap(free_at_, std::greater<>());
    free_at_.pop_back();
  }
  is_heap_ = true;
  services_until_tidy_ = 1;
  next_free_ = servers_ == 0 ? kNever : (free_at_.size() < servers_ ? Time{} : free_at_.front());
}

void Station::occupy(Time now, Time until) { take_server(now, now, until); }

void Station::take_server(Time now, Time start, Time until) {
  booked_nanos_ += static_cast<double>((until - start).count());
  if (servers_ > 1) return take_one_of_several(now, until);
  // With no server left, a job is finishing on one that `set_options` has taken away.
  free_at_.front() = servers_ == 1 ? next_free_ = until : std::max(free_at_.front(), until);
}

[[gnu::noinline]] void Station::take_one_of_several(Time now, Time until) {
  if (is_heap_ && (free_at_.front() <= now || free_at_.size() == servers_)) {
    replace_first(until);
  } else {
    free_at_.push_back(until);
    if (is_heap_) std::ranges::push_heap(free_at_, std::greater<>());
  }
  if (--services_until_tidy_ == 0) tidy(now);
  next_free_ = free_at_.size() < servers_ ? Time{} : free_at_.front();
}

/// Forgets the services that have ended. Enough services pass between two calls to pay for it.
[[gnu::noinline]] void Station::tidy(Time now) {
  constexpr std::size_t kFewestToSpare = 16;
  std::size_t kept = 0;
  for (const Time free : free_at_) {
    free_at_[kept] = free;
    kept += free > now ? 1 : 0;  // A branch here could not be predicted.
  }
  free_at_.resize(std::max<std::size_t>(kept, 1));
  const std::size_t spare = servers_ - free_at_.size();
  const std::size_t usual = free_at_.size() + 4 * kFewestToSpare;
  is_heap_ = spare < std::max(kFewestToSpare, free_at_.size() / 8);
  services_until_tidy_ = is_heap_ ? usual : std::min(spare, usual);
  if (is_heap_) std::ranges::make_heap(free_at_, std::greater<>());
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

void Station::book(Time now, Duration service) {
  const Time start = now + wait_at(now);
  bookings_.add(start, now);
  waits_.add_for(start - now);
  note_wait(now);
  take_server(now, start, start + service);
}

/// Updates the longest queue, now that one more job may be waiting.
void Station::note_wait(Time now) {
  if (are_waiting(queue_max_ + 1, now)) [[unlikely]]
    ++queue_max_;
}

void Station::block(Time now, Time until) {
  blocked_until_.push(until);
  blocked(now);
}

std::size_t Station::blocked(Time now) {
  while (!blocked_until_.empty() && blocked_until_.top() <= now) blocked_until_.pop();
  return blocked_until_.size() + blocked_open_ended_;
}

void Station::enqueue(Job job, Time now) {
  queue_.push_back(job);
  ++waiting_;
  waits_.add(now, 1);
  note_wait(now);
}

Station::Job Station::dequeue(Time now) {
  waits_.add(now, -1);
  const Job job = options_.newest_first ? queue_.back() : queue_.front();
  options_.newest_first ? queue_.pop_back() : queue_.pop_front();
  --waiting_;
  return job;
}

void Station::withdraw(Job job, Time now) {
  waits_.add(now, -1);
  queue_.erase(std::ranges::find(queue_, job));
  --waiting_;
}

Station::Load Station::take_load(Time now) {
  double ahead_nanos = 0;
  for (const Time free : free_at_)
    ahead_nanos += static_cast<double>(std::max(free - now, Duration{}).count());
  const double busy_nanos =
      std::exchange(booked_nanos_, ahead_nanos) - ahead_nanos + held_.take_integral(now);
  const auto span_nanos = static_cast<double>((now - std::exchange(reported_until_, now)).count());
  const double mean_servers = options_.concurrency + std::exchange(former_capacity_nanos_, 0) / span_nanos;
  return {std::clamp(busy_nanos / span_nanos / mean_servers, 0.0, 1.0), std::exchange(queue_max_, waiting_),
          waits_.take_integral(now)};
}

}  // namespace stampede
