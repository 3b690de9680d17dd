#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/probing_map.hpp"
#include "models/cluster/call.hpp"

namespace stampede {

/// Groups of reads that share one query, as in Go's singleflight. The first read of a key leads a flight, and
/// the calls of later ones wait in it. Both coalescing and leases are built on this.
class SingleFlight {
 public:
  explicit SingleFlight(Calls& calls) : calls_(calls) {}

  /// Returns the open flight of this name, or `kNoSlot`.
  Slot find(std::uint64_t name) const { return static_cast<Slot>(open_.get(name) - 1); }

  /// No flight of this name may be open.
  Slot open(std::uint64_t name) {
    assert(find(name) == kNoSlot);
    const Slot flight = flights_.acquire();
    open_.claim(name) = flight + 1;
    flights_[flight].name = name;
    flights_[flight].is_open = true;
    flights_[flight].followers.clear();
    return flight;
  }

  void join(Slot flight, Call& call) {
    flights_[flight].followers.push_back(call.id);
    call.kind = CallKind::wait;
  }

  /// The flight keeps its followers but takes no more, and another may open under its name.
  void close(Slot flight) {
    if (std::exchange(flights_[flight].is_open, false)) open_.subtract(flights_[flight].name, flight + 1);
  }
  bool is_open(Slot flight) const { return flights_[flight].is_open; }

  /// Takes out the newest follower that still waits, which has the most time left to lead. It is null if
  /// there is none.
  Call* take_successor(Slot flight) {
    for (std::vector<CallId>& followers = flights_[flight].followers; !followers.empty();) {
      Call& newest = calls_[followers.back()];
      followers.pop_back();
      if (newest.is_awaited) return &newest;
      calls_.close(newest);
    }
    return nullptr;
  }

  /// Ends the flight, and calls `answer` for each follower. The followers get the version `as_of`
  /// of the value.
  template <class Answerer>
  void end(Slot flight, Time as_of, Answerer answer) {
    close(flight);
    for (const CallId id : flights_[flight].followers) {
      calls_.payload(calls_[id]).as_of = as_of;
      answer(calls_[id]);
    }
    flights_.release(flight);
  }

 private:
  struct Flight {
    std::uint64_t name = 0;
    bool is_open = false;
    std::vector<CallId> followers;
  };

  Calls& calls_;
  Pool<Flight> flights_;
  /// This maps a name to its open flight plus 1.
  ProbingMap open_;
};

}  // namespace stampede
