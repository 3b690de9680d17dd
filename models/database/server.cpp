#include "models/database/server.hpp"

#include <algorithm>

namespace stampede {

Duration DatabaseServer::serve(Node& node, const Request& request, Duration service) {
  const Time now = world_.now;
  if (!options_.throughput.empty()) {
    service = scaled(service, options_.contention(static_cast<double>(node.station.busy(now) + 1)));
  }
  const bool locks = options_.row_lock && request.stage == Stage::query && !request.is_read();
  const Time begins = locks ? lock(node, request.row(), service) : now;
  const Duration lag =
      node.role == Role::replica ? options_.replica_lag.draw(world_.luck(request, Draw::lag)) : Duration{};
  world_.requests.payload(request).as_of = request.is_read() ? begins - lag : begins + service;
  return begins - now + service;
}

/// When the write gets its row. Until then it holds a connection, as in PostgreSQL and MySQL.
[[gnu::noinline]] Time DatabaseServer::lock(Node& node, Key row, Duration service) {
  if (locked_until_.size() >= sweep_at_) {
    locked_until_.erase_if([&](const auto& entry) { return entry.value <= world_.now; });
    sweep_at_ = std::max(sweep_at_, 2 * locked_until_.size() + 1024);
  }
  Time& until = locked_until_[row.bits()];
  const Time begins = std::max(until, world_.now);
  until = std::min(begins + service, kNever);
  node.station.block(world_.now, begins);
  return begins;
}

}  // namespace stampede
