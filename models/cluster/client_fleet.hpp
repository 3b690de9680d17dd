#pragma once

#include <cassert>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/mix.hpp"
#include "base/units.hpp"

namespace stampede {

/// The application's processes. Each has a seat, which it keeps when it restarts, and an id, which it does
/// not. Whatever a client remembers is kept by its id, so a new one remembers nothing.
class ClientFleet {
 public:
  using Seat = std::uint32_t;
  using Id = std::uint32_t;

  /// No more than `most_ids` clients may ever start.
  ClientFleet(std::uint32_t count, std::uint64_t most_ids) : most_ids_(static_cast<Id>(most_ids)) {
    for (std::uint32_t i = 0; i < count; ++i) start(add_seat(), -kNever);
  }

  Id most_ids() const { return most_ids_; }
  std::uint32_t count_up() const { return static_cast<std::uint32_t>(up_.size()); }
  /// Picks a client that is up by these random bits. If none is, the request is about to fail anyway.
  Id pick(std::uint64_t bits) const { return up_.empty() ? 0 : up_[spread_over(bits, up_.size())]; }
  /// These clients have stopped, in this order.
  std::span<const Id> stopped() const { return stopped_; }

  /// Returns the seats that have not been given up, the oldest first.
  std::vector<Seat> seats() const {
    std::vector<Seat> taken;
    for (Seat seat = 0; seat < seats_.size(); ++seat) {
      if (!seats_[seat].is_given_up) taken.push_back(seat);
    }
    return taken;
  }

  Seat add_seat() {
    seats_.emplace_back();
    return static_cast<Seat>(seats_.size() - 1);
  }

  /// Starts a client in a seat that is new or that `stop` has emptied, once the last such stop is over.
  void start(Seat seat, Time now) {
    SeatState& own = seats_[seat];
    if (--own.stops > 0 || own.is_given_up) return;
    own.place = count_up();
    own.started = now;
    up_.push_back(next_id_++);
    up_seats_.push_back(seat);
  }

  /// The client gets no more requests, and finishes those that it has.
  void stop(Seat seat, bool gives_up_seat) {
    SeatState& own = seats_[seat];
    own.is_given_up = own.is_given_up || gives_up_seat;
    if (own.stops++ > 0) return;
    stopped_.push_back(up_[own.place]);
    seats_[up_seats_.back()].place = own.place;
    up_[own.place] = up_.back();
    up_seats_[own.place] = up_seats_.back();
    up_.pop_back();
    up_seats_.pop_back();
  }

  /// Gives the clients that are up the first ids, as those of a run that starts now.
  void renumber() {
    std::iota(up_.begin(), up_.end(), 0);
    next_id_ = count_up();
    stopped_.clear();
  }
  /// Returns when a client started. No client may have stopped since `renumber`.
  Time started_at(Id client) const {
    assert(stopped_.empty());
    return seats_[up_seats_[client]].started;
  }

 private:
  struct SeatState {
    /// It is empty until so many stops are over.
    std::uint32_t stops = 1;
    /// This is its client's index in `up_`.
    std::uint32_t place = 0;
    bool is_given_up = false;
    Time started{};
  };

  std::vector<SeatState> seats_;
  std::vector<Id> up_;
  std::vector<Seat> up_seats_;
  std::vector<Id> stopped_;
  Id next_id_ = 0;
  Id most_ids_;
};

}  // namespace stampede
