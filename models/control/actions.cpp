#include "models/control/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace stampede {
namespace {

void repartition(const EventOptions& event, Membership::Change& change) {
  change.partitioner = event.partitioner;
  for (Shard& shard : change.shards) {
    if (!event.partitioner.kind->takes_slots) shard.member.slots.reset();
    if (!event.partitioner.kind->takes_first_keys) shard.member.first_key.reset();
  }
}

}  // namespace

void Actions::take(const Step& step) {
  carry_out(step);
  if (acts_on_tier(step.event.action)) failover_.review(step.event.tier);
}

void Actions::carry_out(const Step& step) {
  const EventOptions& event = step.event;
  for (const NodeId node : step.nodes) step.record.nodes.push_back(cluster_[node].name);
  switch (event.action) {
    case Action::crash: return crash(step);
    case Action::restart: return restart(step);
    case Action::slow: return slow(step);
    case Action::flush: return flush(step);
    case Action::fail: return fail(step);
    case Action::set: return set(step);
    case Action::add_clients:
    case Action::remove_clients:
    case Action::restart_clients: return change_clients(step);
    case Action::rekey:
      cluster_.versions().add(scheduler_.now(), event.share.front(), event.workload);
      return step.done();
    case Action::throttle:
      throttles_.add(scheduler_.now(), event.duration, event.share, event.workload);
      return scheduler_.at(scheduler_.now() + event.duration, step.done);
    default: return change_membership(step);
  }
}

void Actions::change_membership(const Step& step) {
  Membership::Change change = membership_.current(step.event.tier);
  change.rebalance = step.event.rebalance;
  switch (step.event.action) {
    case Action::join: join(step, change.shards); break;
    case Action::replace: replace(step, change.shards); break;
    case Action::reweight: reweight(step, change.shards); break;
    case Action::repartition: repartition(step.event, change); break;
    default:
      for (const NodeId node : step.nodes) change.shards.erase(membership_.shard_of(node, change.shards));
  }
  membership_.apply(std::move(change), step.moved, step.pace, step.done);
}

/// A crashed member that joins again goes back to its own shard, or after a failover comes back as a replica.
void Actions::join(const Step& step, std::vector<Shard>& shards) {
  for (Member member : std::span(step.event.nodes.named).subspan(step.first, step.size)) {
    const NodeId node = membership_.enrol(step.event.tier, member);
    step.record.nodes.push_back(member.name);
    const auto own = std::ranges::find(shards, node, &Shard::node);
    if (own != shards.end()) {
      own->member.down = false;
      if (member.weight != Member{}.weight) own->member.weight = member.weight;
    } else if (cluster_[node].role == Role::member) {
      shards.push_back({std::move(member), node});
    }
  }
}

void Actions::replace(const Step& step, std::vector<Shard>& shards) {
  const EventOptions& event = step.event;
  for (std::size_t i = 0; i < step.nodes.size(); ++i) {
    const auto shard = membership_.shard_of(step.nodes[i], shards);
    Member heir{.name = event.with.empty() ? "" : event.with[step.first + i],
                .weight = shard->member.weight,
                .zone = shard->member.zone,
                .replicas = shard->member.replicas,
                .ejection = shard->member.ejection};
    if (heir.replicas) {
      for (Replica& replica : *heir.replicas) replica.name.clear();
    }
    const NodeId node = membership_.enrol(event.tier, heir);
    if (event.keep_position) {
      shard->node = node;
      shard->member.down = false;
    } else {
      shards.erase(shard);
      shards.push_back({std::move(heir), node});
    }
  }
}

void Actions::reweight(const Step& step, std::vector<Shard>& shards) {
  const EventOptions& event = step.event;
  for (std::size_t i = 0; i < step.nodes.size(); ++i) {
    membership_.shard_of(step.nodes[i], shards)->member.weight =
        event.weight ? *event.weight : event.nodes.named[step.first + i].weight;
  }
}

Actions::Outage Actions::take_down(const Step& step) {
  Outage outage;
  for (const NodeId id : step.nodes) {
    network_.set_health(id, step.event.hangs ? Health::hung : Health::refusing);
    if (!step.event.keep_data) cluster_[id].wipe();
    outage.emplace_back(id, cluster_[id].health_changes);
  }
  return outage;
}

/// Ejects the nodes of an outage, or takes them back. A node whose health has changed again since the outage
/// began is left alone.
void Actions::mark_shards(const Step& step, const Outage& outage, bool down) {
  Membership::Change change = membership_.current(step.event.tier);
  bool has_changed = false;
  for (const auto& [node, health_changes] : outage) {
    if (cluster_[node].health_changes != health_changes) continue;
    if (!down) network_.set_health(node, Health::up);
    if (cluster_[node].role == Role::isolated) cluster_[node].is_ejected = down;
    const auto shard = std::ranges::find(change.shards, node, &Shard::node);
    if (shard != change.shards.end() && std::exchange(shard->member.down, down) != down) has_changed = true;
  }
  if (has_changed)
    blaming(step.event.origin, [&] { membership_.apply(std::move(change), step.moved, step.pace, [] {}); });
  failover_.review(step.event.tier);
}

void Actions::crash(const Step& step) {
  const Outage outage = take_down(step);
  const std::optional<FailoverOptions>& failover = model_.tier(step.event.tier).failover;
  if (step.event.eject_after == kNever)
    return failover ? scheduler_.at(scheduler_.now() + failover->detection + failover->promotion, step.done)
                    : step.done();
  scheduler_.at(scheduler_.now() + step.event.eject_after, [this, step, outage] {
    mark_shards(step, outage, true);
    step.done();
  });
}

void Actions::restart(const Step& step) {
  const Outage outage = take_down(step);
  scheduler_.at(scheduler_.now() + step.event.eject_after,
                [this, step, outage] { mark_shards(step, outage, true); });
  scheduler_.at(scheduler_.now() + step.event.duration, [this, step, outage] {
    mark_shards(step, outage, false);
    step.done();
  });
}

void Actions::slow(const Step& step) {
  constexpr double kLeastSlowdown = 1e-18;
  const Duration service = std::max(model_.tier(step.event.tier).service.mean(), Duration(1));
  for (const NodeId node : step.nodes) {
    const double slowdown = cluster_[node].slowdown * step.event.factor;
    if (slowdown >= kLeastSlowdown && scaled(service, slowdown) <= kLongestTime) continue;
    throw InputError(fmt::format(
        "slowdowns that overlap multiply, and a service of {} would take {:g} times as long, which the clock "
        "cannot count; bring `factor` nearer to 1, or let the events follow each other",
        in_quotes(cluster_[node].name), slowdown));
  }
  for (const NodeId node : step.nodes) cluster_[node].slowdown *= step.event.factor;
  undo_later(step, [this, step] {
    for (const NodeId node : step.nodes) cluster_[node].slowdown /= step.event.factor;
  });
}

/// A replica shares its primary's items, so a partial flush leaves it to its primary.
void Actions::flush(const Step& step) {
  const double share = step.event.share.front();
  for (const NodeId id : step.nodes) {
    Node& node = cluster_[id];
    if (share == 1) {
      node.wipe();
    } else if (node.role != Role::replica) {
      node.store->erase_share(share, Random(flush_draws_()));
      node.kept_share *= 1 - share;
    }
  }
  step.done();
}

void Actions::fail(const Step& step) {
  for (const NodeId node : step.nodes) {
    failures_[node].push_back(&step.event);
    update_error_share(node);
  }
  undo_later(step, [this, step] {
    for (const NodeId node : step.nodes) {
      std::erase(failures_[node], &step.event);
      update_error_share(node);
    }
  });
}

/// Events that overlap fail requests independently of each other.
void Actions::update_error_share(NodeId node) {
  double spared = 1;
  for (const EventOptions* event : failures_[node]) spared *= 1 - event->share.front();
  cluster_[node].error_share = 1 - spared;
}

void Actions::set(const Step& step) {
  settings_.begin(step.event.settings);
  resize_stores();
  undo_later(step, [this, step] {
    settings_.end(step.event.settings);
    resize_stores();
  });
}

void Actions::resize_stores() {
  for (const Node& node : cluster_.nodes()) {
    if (node.store) node.store->resize(model_.cache.value().capacity, scheduler_.now());
  }
}

void Actions::change_clients(const Step& step) {
  ClientFleet& clients = cluster_.clients();
  const Action action = step.event.action;
  for (std::size_t i = 0; action == Action::add_clients && i < step.size; ++i)
    clients.start(clients.add_seat(), scheduler_.now());
  for (const ClientFleet::Seat seat : step.seats) clients.stop(seat, action == Action::remove_clients);
  settings_.set_clients(clients.count_up());
  undo_later(step, [this, &clients, step] {
    for (const ClientFleet::Seat seat : step.seats) clients.start(seat, scheduler_.now());
    settings_.set_clients(clients.count_up());
  });
}

/// An event with no duration is over at once, and what it has changed stays.
void Actions::undo_later(const Step& step, std::function<void()> undo) {
  if (step.event.duration == kNever) return step.done();
  scheduler_.at(scheduler_.now() + step.event.duration, [undo = std::move(undo), done = step.done] {
    undo();
    done();
  });
}

}  // namespace stampede
