#include "models/cache/cache_server.hpp"

#include <algorithm>

namespace stampede {

CacheServer::CacheServer(const Model& model, const Scheduler& scheduler, const Cluster& cluster, Calls& calls,
                         Network& network, BackgroundJobs& jobs)
    : model_(model),
      options_(model.cache ? *model.cache : no_cache_),
      scheduler_(scheduler),
      cluster_(cluster),
      calls_(calls),
      draws_(model.seed),
      leases_(scheduler, cluster, calls, network),
      replication_(options_, scheduler, cluster, jobs) {
  network.attach(Tier::cache, *this);
}

[[gnu::flatten]] Service CacheServer::serve(Node& node, Call& call) {
  const Request& request = calls_.request(call);
  const Duration length = node.slowed(
      service_of(request, call).draw(draws_.of(request, call, cluster_[call.node], Draw::service)));
  return {length, execute(node, request, call)};
}

/// A background job that writes is a replica's.
const Delay& CacheServer::service_of(const Request& request, const Call& call) const {
  if (call.kind == CallKind::background && !request.is_read() && options_.replica_apply)
    return *options_.replica_apply;
  const bool is_for_workload = call.kind != CallKind::background && call.kind != CallKind::probe;
  return is_for_workload ? model_.cache_service(request.workload) : options_.service;
}

Answer CacheServer::execute(Node& node, const Request& request, Call& call) {
  Store& store = *node.store;
  if (call.kind == CallKind::lookup)
    return node.role == Role::replica ? look_up_at_replica(node, request, call)
                                      : look_up(store, request, call);
  if (call.kind == CallKind::fill) {
    if (!leases_.is_revoked(call)) change(node, request, call);
  } else if (call.kind == CallKind::update || call.kind == CallKind::remove) {
    change(node, request, call);
    leases_.revoke(request.key);
  } else if (call.kind == CallKind::increment) {
    replicate(node, request, call);
  } else if (call.kind == CallKind::old_owner || call.kind == CallKind::touch) {
    const Slot slot = find_unexpired(store, request.key);
    return slot == kNoSlot ? Answer::miss : hit(store, slot, call);
  }
  return Answer::done;
}

Answer CacheServer::look_up(Store& store, const Request& request, Call& call) {
  if (const Slot slot = store.find(request.key, scheduler_.now()); slot != kNoSlot) {
    return is_due_for_refresh(store, slot, request, call) ? refresh(store, slot, request, call)
                                                          : hit(store, slot, call);
  }
  if (!options_.leases || !call.is_awaited || request.holds_lease || leases_.acquire(call))
    return Answer::miss;
  leases_.wait(call);
  return Answer::pending;
}

[[gnu::noinline]] Answer CacheServer::look_up_at_replica(Node& replica, const Request& request, Call& call) {
  const ReplicationLog::Change* missing = replication_.oldest_missing(replica, request.key);
  if (missing == nullptr) return look_up(*replica.store, request, call);
  if (!missing->before || scheduler_.now() >= missing->before->expires) return Answer::miss;
  calls_.payload(call).as_of = missing->before->as_of;
  return Answer::value;
}

Answer CacheServer::hit(Store& store, Slot slot, const Call& call) {
  if (!calls_.have_payloads()) {
    store.use(slot);
    return Answer::value;
  }
  const Value value = store.value(slot);
  Payload& payload = calls_.payload(call);
  payload.as_of = value.as_of;
  payload.query_time = value.query_time;
  if (value.size > 0) payload.size = value.size;
  const ValueSpec& spec = calls_.value(call);
  const Request& request = calls_.request(call);
  if (spec.renews_ttl) {
    store.set_expiry(slot, scheduler_.now() + spec.ttl);
  } else if (model_.renews(request.workload) && scheduler_.now() < value.expires) {
    store.set_expiry(slot, expiry_of(request, call));
  } else {
    store.use(slot);
  }
  return call.kind == CallKind::touch ? Answer::done : Answer::value;
}

/// An item is due when it has expired but is within its grace, or when it is picked for an early refresh
/// (Vattani, Chierichetti and Lowenstein, 2015).
bool CacheServer::is_due_for_refresh(const Store& store, Slot slot, const Request& request,
                                     const Call& call) const {
  if (options_.early_refresh == 0) return scheduler_.now() >= store.items()[slot].expires;
  const Value value = store.value(slot);
  const double lead = options_.early_refresh *
                      draws_.of(request, call, cluster_[call.node], Draw::early_refresh).exponential();
  return scheduler_.now() + from_nanos(value.query_time.count() * lead) >= value.expires;
}

/// An item in its grace is refreshed by one request at a time, and under leases any item is. The other
/// requests get the old value.
[[gnu::noinline]] Answer CacheServer::refresh(Store& store, Slot slot, const Request& request,
                                              const Call& call) {
  const bool needs_lease = options_.leases || scheduler_.now() >= store.value(slot).expires;
  if (!needs_lease || !call.is_awaited || request.holds_lease || leases_.acquire(call)) return Answer::miss;
  return hit(store, slot, call);
}

[[gnu::noinline, gnu::flatten]] void CacheServer::change(Node& node, const Request& request,
                                                         const Call& call) {
  replicate(node, request, call);
  call.kind == CallKind::remove ? node.store->erase(request.key) : put(node, request, call);
}

void CacheServer::replicate(const Node& node, const Request& request, const Call& call) {
  if (!node.replicas.empty()) [[unlikely]]
    replication_.note_change(request, call, calls_.payload(call).size,
                             draws_.of(request, call, node, Draw::lag));
}

Time CacheServer::expiry_of(const Request& request, const Call& call) const {
  const Node& node = cluster_[call.node];
  const Duration own_ttl = calls_.value(call).ttl;
  Duration ttl = own_ttl > Duration{} ? own_ttl : model_.ttl(request.workload);
  if (node.role == Role::gutter && options_.gutter) ttl = std::min(ttl, options_.gutter->ttl);
  return scheduler_.now() + options_.lifetime.draw(ttl, draws_.of(request, call, node, Draw::ttl));
}

void CacheServer::put(Node& node, const Request& request, const Call& call) {
  const Time expires = expiry_of(request, call);
  const Payload& payload = calls_.payload(call);
  node.store->put(request.key, {payload.as_of, expires, payload.size, payload.query_time}, scheduler_.now());
}

[[gnu::noinline]] Slot CacheServer::find_unexpired(Store& store, Key key) const {
  const Slot slot = store.find(key, scheduler_.now());
  return slot != kNoSlot && scheduler_.now() < store.value(slot).expires ? slot : kNoSlot;
}

}  // namespace stampede
