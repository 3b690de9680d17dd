#include "models/fluid/settings.hpp"

#include <algorithm>

namespace stampede {

WorkloadSettings settings_of(const Model& model, WorkloadId workload) {
  const WorkloadOptions& own = model.workloads[workload];
  const Delay& write = model.write_service(workload);
  WorkloadSettings settings{
      .scatters = own.database.scatter,
      .read_query = &model.read_service(workload),
      .write_query = &write,
      .replica_write = model.database.replica_apply ? &*model.database.replica_apply : &write};
  if (!model.cache || !own.cache.is_used) return settings;
  settings.uses_cache = true;
  settings.fills = model.fills(workload);
  settings.lifetime = {model.ttl(workload), model.cache->lifetime.jitter};
  settings.lookup = &model.cache_service(workload);
  return settings;
}

ServerSettings server_settings_of(const Model& initial, const Model& model, Tier tier, double speed) {
  ServerSettings settings{.station = model.tier(tier).station,
                          .speed = speed,
                          .copy_seconds = to_seconds(model.tier(tier).service.mean())};
  if (tier == Tier::cache) return settings;
  const DatabaseOptions& database = model.database;
  if (!database.throughput.empty()) settings.contention = &initial.database;
  settings.killed_after = seconds_or_eternity(database.statement_timeout);
  const double timeout = seconds_or_eternity(model.clients.timeout);
  if (database.cancel) settings.leaves_after = timeout;
  if (model.clients.connections == kNoLimit) return settings;

  // The queries that have no connection wait in their clients, which drop them at the timeout.
  const double connections = static_cast<double>(model.clients.connections) * model.clients.count;
  const double at_node = std::max(0.0, connections - settings.station.concurrency);
  if (at_node <= settings.station.queue_limit) settings.station.queue_limit = kNoLimit;
  settings.station.concurrency =
      static_cast<std::uint32_t>(std::min<double>(settings.station.concurrency, connections));
  if (!database.cancel)
    settings.leaves_after =
        timeout + at_node * to_seconds(database.service.mean()) / settings.station.concurrency;
  return settings;
}

ApplicationSettings application_of(const Model& model) {
  const ClientOptions& clients = model.clients;
  ApplicationSettings settings{.user_timeout = seconds_or_eternity(model.users.timeout),
                               .user_retry = model.users.retry,
                               .work = clients.work,
                               .fails_on_cache_error = clients.fails_on_cache_error};
  if (clients.workers != kNoLimit) settings.workers = clients.workers;
  if (clients.queue_limit != kNoLimit) settings.queue_limit = clients.queue_limit;
  return settings;
}

}  // namespace stampede
