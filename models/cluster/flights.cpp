#include "models/cluster/flights.hpp"

#include <algorithm>
#include <utility>

namespace stampede {

bool Flights::lead(Scope scope, Request& request) {
  std::uint64_t& open = open_in(scope).claim(scope.name);
  if (open != 0) return false;
  const Slot flight = request.flight = flights_.acquire();
  open = flight + 1;
  flights_[flight].scope = scope;
  flights_[flight].is_open = true;
  flights_[flight].followers.clear();
  return true;
}

[[gnu::flatten, gnu::noinline]] bool Flights::lead_or_follow(Scope scope, Request& request) {
  if (lead(scope, request)) return true;
  flights_[static_cast<Slot>(open_in(scope).get(scope.name) - 1)].followers.push_back(request.id);
  request.stage = Stage::following;
  return false;
}

void Flights::close(Slot flight) {
  const Scope scope = flights_[flight].scope;
  if (std::exchange(flights_[flight].is_open, false)) open_in(scope).subtract(scope.name, flight + 1);
}

[[gnu::noinline]] void Flights::void_lease(Key key) {
  if (const std::uint64_t open = leases_.get(key.bits()); open != 0) close(static_cast<Slot>(open - 1));
}

[[gnu::noinline]] Request* Flights::pass_on(Request& leader) {
  std::vector<RequestId>& followers = flights_[leader.flight].followers;
  std::erase_if(followers, [&](RequestId id) {
    const bool has_left = requests_[id].is_abandoned;
    if (has_left) requests_.remove(requests_[id]);
    return has_left;
  });
  if (followers.empty()) return nullptr;
  Request& heir = requests_[followers.back()];
  followers.pop_back();
  heir.flight = std::exchange(leader.flight, kNoSlot);
  return &heir;
}

[[gnu::flatten, gnu::noinline]] std::span<const RequestId> Flights::land(Request& leader) {
  const Slot flight = std::exchange(leader.flight, kNoSlot);
  close(flight);
  flights_.release(flight);
  return flights_[flight].followers;
}

}  // namespace stampede
