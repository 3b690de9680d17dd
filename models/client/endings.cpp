#include "models/client/endings.hpp"

#include <algorithm>

namespace stampede {

Slot Endings::gather(std::size_t parts, std::optional<User> user) {
  const Slot slot = gatherings_.acquire();
  gatherings_[slot] = {parts, user, {.is_hit = true}};
  return slot;
}

void Endings::succeed(const Request& request, bool is_hit) {
  const Payload& payload = world_.requests.payload(request);
  Ending ending{.is_hit = is_hit};
  if (request.is_read() && payload.as_of < payload.fresh_from) {
    ending.staleness = request.arrived - world_.ledger.overwritten(request.row(), payload.as_of);
  }
  end(request, ending);
}

void Endings::end(const Request& request, Ending ending) {
  if (request.parent != kNoSlot) {
    Gathering& whole = gatherings_[request.parent];
    ending =
        whole.ending = {whole.ending.has_failed || ending.has_failed, whole.ending.is_hit && ending.is_hit,
                        std::max(whole.ending.staleness, ending.staleness)};
    if (--whole.parts_left > 0) return;
    if (whole.user) {
      // Users who are answered in no time and do not think would stop the clock, so they wait a usual
      // answer's time.
      const bool is_instant = world_.now == request.arrived && whole.user->think == Duration{};
      world_.schedule(world_.now + (is_instant ? world_.model.least_latency() : whole.user->think),
                      Happening::user_ready, whole.user->id);
    }
    gatherings_.release(request.parent);
  }
  if (ending.has_failed) {
    ++world_.counts(request)[Count::failed];
    return;
  }
  world_.tally.complete(request.arrived, request.workload, world_.now - request.arrived, ending.is_hit);
  if (ending.staleness) world_.tally.stale_read(request.arrived, request.workload, *ending.staleness);
}

}  // namespace stampede
