#include "models/cache/server.hpp"

namespace stampede {

Answer CacheServer::serve(Node& node, RequestId id, Stage stage) {
  const Request& request = world_.requests[id];
  Store& store = *node.store;
  if (stage == Stage::lookup) return look_up(store, id);
  if (stage == Stage::fill) {
    if (!world_.flights.is_void(request.flight)) keep(node, id);
  } else if (stage == Stage::old_owner) {
    const Slot slot = store.find(request.key, world_.now);
    return slot != kNoSlot && world_.now < store.value(slot).expires ? hand_over(store, slot, id)
                                                                     : Answer::miss;
  } else if (stage == Stage::update || stage == Stage::remove) {
    stage == Stage::update ? keep(node, id) : store.erase(request.key);
    world_.flights.void_lease(request.key);
  }
  return Answer::done;
}

Answer CacheServer::look_up(Store& store, RequestId id) {
  const Request& request = world_.requests[id];
  const Slot slot = store.find(request.key, world_.now);
  if (slot != kNoSlot) {
    return is_due(store, slot, request) ? refresh(store, slot, id) : hand_over(store, slot, id);
  }
  if (!options_.leases || request.is_abandoned || request.flight != kNoSlot) return Answer::miss;
  return world_.flights.lead_or_follow(Flights::lease_on(request.key), id) ? Answer::miss : Answer::pending;
}

Answer CacheServer::hand_over(Store& store, Slot slot, RequestId id) {
  store.use(slot);
  if (world_.requests.carry_payloads()) {
    const Value value = store.value(slot);
    Payload& payload = world_.requests.payload(id);
    payload.as_of = value.as_of;
    payload.query_time = value.query_time;
    if (value.size > 0) payload.size = value.size;
  }
  return Answer::value;
}

/// Expired but in its grace, or picked for an early refresh (Vattani, Chierichetti and Lowenstein, 2015).
bool CacheServer::is_due(const Store& store, Slot slot, const Request& request) const {
  if (options_.early_refresh == 0) return world_.now >= store.items()[slot].expires;
  const Value value = store.value(slot);
  const double lead = options_.early_refresh * world_.luck(request, Draw::early_refresh).exponential();
  return world_.now + scaled(value.query_time, lead) >= value.expires;
}

/// An item in its grace is refreshed by one request at a time, and under leases any item is.
[[gnu::noinline]] Answer CacheServer::refresh(Store& store, Slot slot, RequestId id) {
  const Request& request = world_.requests[id];
  const bool takes_lease = options_.leases || world_.now >= store.value(slot).expires;
  if (!takes_lease || request.is_abandoned || request.flight != kNoSlot) return Answer::miss;
  return world_.flights.lead(Flights::lease_on(request.key), id) ? Answer::miss : hand_over(store, slot, id);
}

void CacheServer::keep(Node& node, RequestId id) {
  const Request& request = world_.requests[id];
  const Payload& payload = world_.requests.payload(id);
  Duration ttl = payload.ttl > Duration{} ? payload.ttl : options_.lifetime.ttl;
  if (node.role == Role::gutter && options_.gutter) ttl = std::min(ttl, options_.gutter->ttl);
  const Time expires = world_.now + options_.lifetime.draw(ttl, world_.luck(request, Draw::ttl));
  node.store->put(request.key, {payload.as_of, expires, payload.size, payload.query_time}, world_.now);
}

}  // namespace stampede
