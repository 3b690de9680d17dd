#include "models/cluster/flights.hpp"

#include <algorithm>
#include <utility>

namespace stampede {

bool Flights::lead(Scope scope, RequestId id) {
  if (open_in(scope).contains(scope.name)) return false;
  const Slot flight = flights_.acquire();
  flights_[flight].scope = scope;
  flights_[flight].is_open = true;
  open_in(scope)[scope.name] = requests_[id].flight = flight;
  return true;
}

[[gnu::noinline]] bool Flights::lead_or_follow(Scope scope, RequestId id) {
  if (lead(scope, id)) return true;
  flights_[open_in(scope)[scope.name]].followers.push_back(id);
  requests_[id].stage = Stage::following;
  return false;
}

void Flights::close(Flight& flight) {
  if (std::exchange(flight.is_open, false)) open_in(flight.scope).erase(flight.scope.name);
}

[[gnu::noinline]] void Flights::void_lease(Key key) {
  if (const Slot* flight = leases_.find(key.bits())) close(flights_[*flight]);
}

[[gnu::noinline]] RequestId Flights::pass_on(Request& leader) {
  std::vector<RequestId>& followers = flights_[leader.flight].followers;
  std::erase_if(followers, [&](RequestId id) {
    const bool has_left = requests_[id].is_abandoned;
    if (has_left) requests_.remove(id);
    return has_left;
  });
  if (followers.empty()) return kNoSlot;
  const RequestId heir = followers.back();
  followers.pop_back();
  requests_[heir].flight = std::exchange(leader.flight, kNoSlot);
  return heir;
}

[[gnu::noinline]] std::vector<RequestId> Flights::land(Request& leader) {
  Flight& flight = flights_[leader.flight];
  close(flight);
  flights_.release(std::exchange(leader.flight, kNoSlot));
  return std::exchange(flight.followers, {});
}

}  // namespace stampede
