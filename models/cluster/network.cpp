#include "models/cluster/network.hpp"

#include <algorithm>
#include <cassert>

#include "base/prefetch.hpp"
#include "models/cluster/warm_up.hpp"

namespace stampede {

namespace {

bool ever_bounds_load(const Model& model, Tier tier) {
  return model.tier(tier).partitioner.kind->bounds_load ||
         std::ranges::any_of(model.events, [&](const EventOptions& e) {
           return e.action == Action::repartition && e.tier == tier && e.partitioner.kind->bounds_load;
         });
}

/// Returns whether the call counts among the requests that clients offer to its node.
constexpr bool is_offered(CallKind kind) {
  return kind != CallKind::fill && kind != CallKind::background && kind < CallKind::touch;
}

bool sends_value(CallKind kind, Operation operation) {
  if (kind == CallKind::query) return operation == Operation::write;
  return kind == CallKind::fill || kind == CallKind::update || kind == CallKind::background;
}

}  // namespace

Network::Network(const Model& model, Scheduler& scheduler, Cluster& cluster, Calls& calls)
    : model_(model),
      scheduler_(scheduler),
      cluster_(cluster),
      calls_(calls),
      draws_(model.seed),
      queues_from_(queues_from(model)),
      server_free_(scheduler.add_timer<&Network::on_server_free>(*this, Phase::service)),
      node_answered_(scheduler.add_timer<&Network::on_node_answered>(*this, Phase::reply)),
      answer_due_(scheduler.add_timer<&Network::on_answer_due>(*this, Phase::reply)) {
  for (const Tier tier : kTiers) {
    bandwidths_[tier] = model.tier(tier).bandwidth;
    counts_in_flight_[tier] = ever_bounds_load(model, tier);
  }
}

[[gnu::flatten]] void Network::send(Call& call) {
  assert(call.answer == Answer::pending);
  Node& node = cluster_[call.node];
  if (calls_.have_payloads()) calls_.payload(call).sent = scheduler_.now();
  if (is_offered(call.kind)) node.offer(calls_.request(call).key);
  if (!node.serves_every_call() || !node.station.is_idle(scheduler_.now())) return hold_up(node, call);
  count_in_flight(node, 1);
  serve(node, call);
}

[[gnu::noinline]] void Network::hold_up(Node& node, Call& call) {
  const Time now = scheduler_.now();
  if (node.health != Health::up) return turn_away(node, call);
  if (gets_error(node, call)) return deliver(call, Answer::error, now + round_trip(call));
  const bool is_idle = node.station.is_idle(now);
  if (!is_idle && node.station.is_full(now)) return deliver(call, Answer::rejected, now + round_trip(call));
  count_in_flight(node, 1);
  if (is_idle) return serve(node, call);
  call.is_queued = true;
  node.station.enqueue(call.id, now);
  wake_when_free(node, call.node);
}

bool Network::gets_error(const Node& node, const Call& call) const {
  if (node.serves_every_call() || call.kind == CallKind::background) return false;
  return node.is_cluster_down ||
         draws_.of(calls_.request(call), call, cluster_[call.node], Draw::error).uniform() < node.error_share;
}

/// A call with no timeout would wait for a hung node for ever, so it is refused as if the node were dead.
[[gnu::noinline]] void Network::turn_away(const Node& node, Call& call) {
  call.is_lost = node.health == Health::hung && call.is_awaited &&
                 (call.has_timeout || calls_.request(call).has_timeout);
  if (!call.is_lost) deliver(call, Answer::unreachable, scheduler_.now() + round_trip(call));
}

void Network::abandon(Call& call) {
  assert(!call.is_awaited);
  if (call.is_lost) return deliver(call, Answer::unreachable, scheduler_.now() + Duration(1));
  if (!call.is_queued || call.kind != CallKind::query || !model_.database.cancel) return;
  Node& node = cluster_[call.node];
  node.station.withdraw(call.id, scheduler_.now());
  call.is_queued = false;
  count_in_flight(node, -1);
  deliver(call, Answer::rejected, scheduler_.now());
}

void Network::set_health(NodeId id, Health health) {
  Node& node = cluster_[id];
  node.set_health(health, scheduler_.now());
  while (health != Health::up && node.station.waiting() > 0) {
    count_in_flight(node, -1);
    turn_away(node, dequeue(node));
  }
}

void Network::on_settings_changed() {
  for (std::size_t id = 0; id < cluster_.nodes().size(); ++id) {
    Node& node = cluster_.nodes()[id];
    node.station.set_options(model_.tier(node.tier).station, scheduler_.now());
    if (node.station.waiting() > 0) wake_when_free(node, static_cast<NodeId>(id));
  }
}

/// Nodes that come free at the same time are served in order of their number.
void Network::wake_when_free(Node& node, NodeId id) {
  const Time free = node.station.soonest_start(scheduler_.now());
  if (free < node.wake_at) scheduler_.set(server_free_, node.wake_at = free, id, id);
}

[[gnu::flatten]] void Network::on_server_free(std::uint32_t id) {
  Node& node = cluster_[static_cast<NodeId>(id)];
  if (node.wake_at != scheduler_.now()) return;
  node.wake_at = kNever;
  while (node.station.waiting() > 0) {
    if (!node.station.has_free_server(scheduler_.now())) return wake_when_free(node, static_cast<NodeId>(id));
    serve(node, dequeue(node));
  }
}

Call& Network::dequeue(Node& node) {
  Call& call = calls_[node.station.dequeue(scheduler_.now())];
  call.is_queued = false;
  // In a long queue, the records have left the processor's cache.
  if (const auto next = node.station.next_but(0)) calls_.prefetch_request(calls_[*next]);
  if (const auto later = node.station.next_but(1)) prefetch(&calls_[*later]);
  return call;
}

void Network::serve(Node& node, Call& call) {
  const Service service = servers_[node.tier]->serve(node, call);
  service.is_open_ended ? node.station.hold(scheduler_.now()) : occupy(node, call, service);
}

/// The call keeps its server while its value crosses the link.
void Network::end_service(Call& call, Answer answer) {
  const NodeId id = call.node;
  Node& node = cluster_[id];
  node.station.release(scheduler_.now());
  occupy(node, call, {Duration{}, answer});
  if (node.station.waiting() > 0) wake_when_free(node, id);
}

void Network::occupy(Node& node, Call& call, Service service) {
  const Time now = scheduler_.now();
  if (bandwidths_[node.tier]) [[unlikely]]
    service.length = with_transfer(node, call, service);
  const Time served = std::min(now + service.length, kNever);
  if (served > now) has_queues() ? node.station.occupy(now, served) : node.station.count_busy(served - now);
  if (counts_in_flight_[node.tier]) [[unlikely]]
    scheduler_.set(node_answered_, served + round_trip(call), call.node);
  if (!call.is_awaited && call.kind != CallKind::query) return end(call);
  if (service.answer != Answer::pending) deliver(call, service.answer, served + round_trip(call));
}

/// A value occupies its server until it has crossed the node's link, which all the node's servers share.
[[gnu::noinline]] Duration Network::with_transfer(Node& node, const Call& call, Service service) {
  if (service.answer != Answer::value && !sends_value(call.kind, calls_.request(call).operation))
    return service.length;
  const Time now = scheduler_.now();
  const auto bytes_per_second = static_cast<double>(bandwidths_[node.tier].value_or(1));
  const Duration transfer = from_seconds(calls_.payload(call).size / bytes_per_second);
  if (!has_queues()) return service.length + transfer;
  node.station.block(now, node.link_free);
  node.link_free = std::min(std::max(node.link_free, now) + transfer, kNever);
  return std::max(service.length + transfer, node.link_free - now);
}

void Network::deliver(Call& call, Answer answer, Time at) {
  call.answer = answer;
  if (!call.is_awaited && call.kind != CallKind::query) return end(call);
  scheduler_.set(answer_due_, at, call.id);
}

[[gnu::flatten]] void Network::on_answer_due(CallId id) {
  Call& call = calls_[id];
  if (!call.is_awaited && call.kind != CallKind::query) return end(call);
  if (call.is_watched) servers_[cluster_[call.node].tier]->finish(call);
  call.kind == CallKind::background ? background_->receive(call, call.answer) : pass_up(call, call.answer);
  calls_.close(call);
}

/// Ends a call whose answer nobody takes.
void Network::end(Call& call) {
  if (call.is_watched) servers_[cluster_[call.node].tier]->finish(call);
  calls_.close(call);
}

void Network::count_in_flight(Node& node, int change) {
  if (!counts_in_flight_[node.tier]) return;
  node.in_flight += change;
  cluster_.in_flight[node.tier] += change;
}

}  // namespace stampede
