#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/probing_map.hpp"
#include "models/cluster/request.hpp"

namespace stampede {

/// Reads that share one query. The first leads a flight and the rest follow it: within one client under
/// coalescing, and across the cluster under a lease.
class Flights {
 public:
  struct Scope {
    std::uint64_t name;
    bool is_lease;
  };
  static Scope lease_on(Key key) { return {key.bits(), true}; }
  static Scope within_client(const Request& request) {
    return {mix(request.row().bits(), request.client), false};
  }

  explicit Flights(Requests& requests) : requests_(requests) {}

  /// Whether the request became the leader, which it does if there is none.
  bool lead(Scope scope, Request& request);
  /// The same, and otherwise it follows.
  bool lead_or_follow(Scope scope, Request& request);

  /// A write makes the holder's value too old to be stored, and lets the next miss take a new lease.
  void void_lease(Key key);
  bool is_void(Slot flight) const { return flight != kNoSlot && !flights_[flight].is_open; }
  bool is_lease(Slot flight) const { return flights_[flight].scope.is_lease; }

  /// Hands the lead to the newest follower, which has the most time left, and returns it. If none is still
  /// waiting, the leader keeps it and the result is null.
  Request* pass_on(Request& leader);
  /// Ends the leader's flight, and returns its followers. They are valid until another flight begins.
  std::span<const RequestId> land(Request& leader);

 private:
  struct Flight {
    Scope scope{};
    bool is_open = false;
    std::vector<RequestId> followers;
  };

  /// From a scope's name to its flight plus 1.
  ProbingMap& open_in(Scope scope) { return scope.is_lease ? leases_ : coalesced_; }
  void close(Slot flight);

  Requests& requests_;
  Pool<Flight> flights_;
  ProbingMap leases_;
  ProbingMap coalesced_;
};

}  // namespace stampede
