#include "models/database/database_server.hpp"

#include <algorithm>
#include <limits>

namespace stampede {

DatabaseServer::DatabaseServer(const Model& model, const DatabaseOptions& initial, Scheduler& scheduler,
                               Cluster& cluster, Calls& calls, Network& network, BackgroundJobs& jobs,
                               Recorder& recorder)
    : model_(model),
      options_(model.database),
      scheduler_(scheduler),
      cluster_(cluster),
      calls_(calls),
      network_(network),
      jobs_(jobs),
      recorder_(recorder),
      draws_(model.seed),
      shared_(initial, scheduler,
              {[this](NodeId node, int change) { cluster_[node].station.add_blocked(change); },
               [this](CallId id, Time connected, Time began, bool is_killed) {
                 on_shared_end(id, connected, began, is_killed);
               }}) {
  for (const WorkloadOptions& workload : model.workloads)
    stocks_.emplace_back(workload.stock.value_or(std::numeric_limits<std::uint64_t>::max()));
  network.attach(Tier::database, *this);
}

[[gnu::flatten]] Service DatabaseServer::serve(Node& node, Call& call) {
  const Request& request = calls_.request(call);
  const Duration service = node.slowed(
      service_of(request, call).draw(draws_.of(request, call, cluster_[call.node], Draw::service)));
  const bool is_query = call.kind == CallKind::query;
  if (options_.throughput.empty() || !network_.has_queues())
    return is_query ? serve_alone(node, call, service) : Service{service, Answer::done};
  const bool locks = is_query && options_.row_lock && !request.is_read();
  shared_.start({call.id, call.node, service, locks ? std::optional(request.row()) : std::nullopt,
                 is_query ? options_.statement_timeout : kNever});
  return Service::open_ended();
}

/// A background job that writes is a replica's, and one that reads is a migration's.
const Delay& DatabaseServer::service_of(const Request& request, const Call& call) const {
  if (call.kind == CallKind::background && request.is_read()) return options_.service;
  if (call.kind == CallKind::background && options_.replica_apply) return *options_.replica_apply;
  return request.is_read() ? model_.read_service(request.workload) : model_.write_service(request.workload);
}

/// Serves a query that others do not slow down, whose end is therefore known now.
Service DatabaseServer::serve_alone(Node& node, Call& call, Duration service) {
  const Time now = scheduler_.now();
  const Request& request = calls_.request(call);
  const Time killed_at = now + options_.statement_timeout;
  const bool locks = options_.row_lock && !request.is_read() && network_.has_queues();
  const Time begins = locks ? lock(node, request.row(), service, killed_at) : now;
  const bool is_killed = options_.statement_timeout < kNever && begins + service > killed_at;
  const Time ends = is_killed ? killed_at : begins + service;
  return {ends - now, conclude(node, call, begins, ends, ends - now, is_killed)};
}

/// Returns when the write gets its row. Until then it holds a connection, as in PostgreSQL and MySQL.
[[gnu::noinline]] Time DatabaseServer::lock(Node& node, Key row, Duration service, Time killed_at) {
  const Time now = scheduler_.now();
  if (locked_until_.size() >= sweep_at_) {
    locked_until_.erase_if([&](const auto& entry) { return entry.value <= now; });
    sweep_at_ = std::max(sweep_at_, 2 * locked_until_.size() + 1024);
  }
  Time& until = locked_until_[row.bits()];
  const Time begins = std::max(until, now);
  until = std::max(until, std::min({begins + service, killed_at, kNever}));
  node.station.block(now, std::min(begins, killed_at));
  return begins;
}

void DatabaseServer::on_shared_end(CallId id, Time connected, Time began, bool is_killed) {
  Call& call = calls_[id];
  const Time now = scheduler_.now();
  network_.end_service(call, call.kind == CallKind::query
                                 ? conclude(cluster_[call.node], call, began, now, now - connected, is_killed)
                                 : Answer::done);
}

/// Counts a query's time on its connection, and returns its answer.
Answer DatabaseServer::conclude(const Node& node, Call& call, Time began, Time ended, Duration held,
                                bool is_killed) {
  const Request& request = calls_.request(call);
  Counts& counts = recorder_.counts(request.arrived, request.workload);
  counts[Count::db_busy_nanos] += held.count();
  if (is_killed) {
    ++counts[Count::db_killed];
    counts[Count::db_wasted_nanos] += held.count();
    return Answer::killed;
  }
  if (calls_.have_payloads())
    calls_.payload(call).as_of = request.is_read() ? version_read(node, request, call, began) : ended;
  call.is_watched = request.has_timeout || !request.is_read();
  if (call.is_watched) held_[call.id] = held;
  return request.is_read() ? Answer::value : Answer::done;
}

Time DatabaseServer::version_read(const Node& node, const Request& request, const Call& call,
                                  Time began) const {
  if (node.role == Role::replica)
    began -= options_.replica_lag.draw(draws_.of(request, call, cluster_[call.node], Draw::lag));
  const Time* rolled_back = rolled_back_.empty() ? nullptr : rolled_back_.find(request.row().bits());
  return rolled_back != nullptr ? std::min(began, *rolled_back) : began;
}

/// A write takes effect whether or not its client still waits.
void DatabaseServer::finish(Call& call) {
  const Request& request = calls_.request(call);
  if (!call.is_awaited)
    recorder_.counts(request.arrived, request.workload)[Count::db_wasted_nanos] += held_[call.id].count();
  if (call.answer != Answer::done) return;
  if (request.operation == Operation::reserve && !reserve(request, call)) {
    call.answer = Answer::sold_out;
  } else if (!cluster_[call.node].replicas.empty()) {
    replicate(request, call);
  }
}

bool DatabaseServer::reserve(const Request& request, const Call& call) {
  Stock& stock = stocks_[request.workload];
  Counts& counts = recorder_.counts(request.arrived, request.workload);
  if (request.row().spread() == Spread::none) return stock.reserve(counts);
  return stock.reserve_from(request.key.copy_index(), calls_.value(call).copies, counts);
}

void DatabaseServer::replicate(const Request& request, const Call& call) {
  const Node& primary = cluster_[call.node];
  const Payload& written = calls_.payload(call);
  jobs_.replicate(primary, options_, request.workload, written.size);
  if (!options_.failover) return;
  rolled_back_.erase(request.row().bits());
  ReplicationLog& log = logs_[call.node];
  log.catch_up(primary, scheduler_.now());
  log.add(
      {written.as_of + options_.replica_lag.draw(draws_.of(request, call, cluster_[call.node], Draw::lag)),
       request.row(), Value{written.as_of - Duration(1)}, CallKind::query});
}

LostChanges DatabaseServer::promote(const Node& replica) {
  return logs_[replica.primary].lose(cluster_[replica.primary], [&](const ReplicationLog::Change& change) {
    rolled_back_[change.key.bits()] = change.before.value_or(Value{}).as_of;
  });
}

}  // namespace stampede
