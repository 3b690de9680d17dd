#include <algorithm>

#include "models/recording/recorder.hpp"

// This file has the recorder's functions for the clients themselves: their pools, and the nodes
// that they eject.

namespace stampede {

void Recorder::sample_clients(Time now) {
  ClientSample& sample = recording_.windows.back().clients;
  const double busy_nanos = client_load_.busy_workers.take_integral(now);
  const double capacity_nanos = client_load_.workers.take_integral(now);
  if (model_.clients.workers < kNoLimit)
    sample.worker_utilization = std::min(busy_nanos / capacity_nanos, 1.0);
  sample.worker_queue_max =
      std::exchange(client_load_.worker_queue_max, client_load_.waiting_for_worker.level());
  sample.worker_wait_nanos = client_load_.waiting_for_worker.take_integral(now);
  sample.connection_wait_nanos = client_load_.waiting_for_connection.take_integral(now);
}

void Recorder::count_worker_waits(Time now, const Calls& calls) {
  const bool are_saturated = client_load_.waiting_for_worker.level() > 0 ||
                             (model_.clients.workers < kNoLimit &&
                              client_load_.busy_workers.level() >= client_load_.workers.level());
  if (now != step_end_ || !are_saturated || !keeps_nodes_ || !is_measuring()) return;
  WorkerWaits& waits = recording_.worker_waits;
  calls.for_each([&](const Call& call) {
    if (!call.is_awaited || call.kind == CallKind::background || call.kind == CallKind::probe) return;
    waits.on_nodes.resize(std::max<std::size_t>(waits.on_nodes.size(), call.node + 1));
    ++(call.kind == CallKind::wait ? waits.on_other_reads : waits.on_nodes[call.node]);
  });
  waits.on_connections += client_load_.waiting_for_connection.level();
  waits.at_work += client_load_.at_work;
  waits.in_backoff += client_load_.in_backoff;
}

void Recorder::note_ejection(NodeId node, Time now) {
  if (has_ended()) return;
  ++counts(now, 0)[Count::ejections];
  const auto [entry, is_first] = ejected_.try_emplace(node, recording_.ejections.size(), 0);
  if (is_first) recording_.ejections.push_back({node, now});
  auto& [period, clients] = entry->second;
  recording_.ejections[period].most_clients = std::max(recording_.ejections[period].most_clients, ++clients);
}

void Recorder::note_return(NodeId node, Time now) {
  if (has_ended()) return;
  ++counts(now, 0)[Count::returns];
  auto& [period, clients] = ejected_.at(node);
  if (--clients > 0) return;
  recording_.ejections[period].end = now;
  ejected_.erase(node);
}

}  // namespace stampede
