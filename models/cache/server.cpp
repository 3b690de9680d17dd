#include "models/cache/server.hpp"

namespace stampede {

Answer CacheServer::serve(Node& node, Request& request, Stage stage) {
  Store& store = *node.store;
  if (stage == Stage::lookup) return look_up(store, request);
  if (stage == Stage::fill) {
    if (!world_.flights.is_void(request.flight)) keep(node, request);
  } else if (stage == Stage::old_owner) {
    const Slot slot = store.find(request.key, world_.now);
    return slot != kNoSlot && world_.now < store.value(slot).expires ? hand_over(store, slot, request)
                                                                     : Answer::miss;
  } else if (stage == Stage::update || stage == Stage::remove) {
    stage == Stage::update ? keep(node, request) : store.erase(request.key);
    world_.flights.void_lease(request.key);
  }
  return Answer::done;
}

Answer CacheServer::look_up(Store& store, Request& request) {
  const Slot slot = store.find(request.key, world_.now);
  if (slot != kNoSlot) {
    return is_due(store, slot, request) ? refresh(store, slot, request) : hand_over(store, slot, request);
  }
  if (!options_.leases || request.is_abandoned || request.flight != kNoSlot) return Answer::miss;
  return world_.flights.lead_or_follow(Flights::lease_on(request.key), request) ? Answer::miss
                                                                                : Answer::pending;
}

Answer CacheServer::hand_over(Store& store, Slot slot, Request& request) {
  store.use(slot);
  if (world_.requests.carry_payloads()) {
    const Value value = store.value(slot);
    Payload& payload = world_.requests.payload(request);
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
  return world_.now + from_nanos(value.query_time.count() * lead) >= value.expires;
}

/// An item in its grace is refreshed by one request at a time, and under leases any item is.
[[gnu::noinline]] Answer CacheServer::refresh(Store& store, Slot slot, Request& request) {
  const bool takes_lease = options_.leases || world_.now >= store.value(slot).expires;
  if (!takes_lease || request.is_abandoned || request.flight != kNoSlot) return Answer::miss;
  return world_.flights.lead(Flights::lease_on(request.key), request) ? Answer::miss
                                                                      : hand_over(store, slot, request);
}

void CacheServer::keep(Node& node, Request& request) {
  const Payload& payload = world_.requests.payload(request);
  Duration ttl = payload.ttl > Duration{} ? payload.ttl : options_.lifetime.ttl;
  if (node.role == Role::gutter && options_.gutter) ttl = std::min(ttl, options_.gutter->ttl);
  const Time expires = world_.now + options_.lifetime.draw(ttl, world_.luck(request, Draw::ttl));
  node.store->put(request.key, {payload.as_of, expires, payload.size, payload.query_time}, world_.now);
}

}  // namespace stampede
