#include "models/fluid/ejection_flow.hpp"

#include <algorithm>
#include <numeric>

namespace stampede {

/// Each group of clients has to see its own failures.
EjectionFlow::Outage EjectionFlow::outage_of(NodeId id, const Node& node, const Model& model,
                                             const KeyRoutes& routes) const {
  const EjectionOptions& options = model.clients.ejection.value();
  Outage outage{node.health};
  double rate = 0;
  for (WorkloadId workload = 0; workload < count_of(model.workloads); ++workload) {
    const WorkloadOptions& own = model.workloads[workload];
    outage.traffic.push_back(routes.share_of(id, workload).traffic);
    rate += outage.traffic.back() * own.rate_at(now_, model.least_latency()) * own.keys_per_read;
  }
  const bool hangs = node.health == Health::hung;
  const Duration timeout = hangs ? model.clients.cache_timeout : Duration{};
  const double failures =
      !hangs && options.ejects_on_refusal ? 1 : node.ejection.max_fails.value_or(options.failures);
  const double groups = options.shared ? 1 : model.clients.count;
  const Duration spacing = std::max(options.pause, options.is_pipelined ? timeout : Duration{});
  outage.detection = std::min(
      timeout + from_seconds(failures * groups / rate) + scaled(spacing, failures - 1), kLongestTime);
  outage.wait = scaled(node.ejection.fail_timeout.value_or(options.retry_after.back()),
                       1 + std::midpoint(options.jitter.front(), options.jitter.back()));
  outage.ejected_at = now_ + outage.detection;
  return outage;
}

void EjectionFlow::review(Time now, const Model& model, std::span<const Node> nodes,
                          const ShardMap& shard_map, const KeyRoutes& routes) {
  now_ = now;
  probes_ = model.clients.ejection && model.clients.ejection->probe;
  const std::vector<NodeId> down = nodes_to_eject(model.clients, nodes, shard_map);
  for (const NodeId id : down) {
    const Outage latest = outage_of(id, nodes[id], model, routes);
    Outage& outage = outages_.try_emplace(id, latest).first->second;
    outage.restored_at = kNever;
    outage.health = latest.health;
  }
  ejected_.clear();
  for (auto& [id, outage] : outages_) {
    if (outage.restored_at == kNever && !std::ranges::binary_search(down, id)) {
      const Duration cycle = outage.wait + (probes_ ? Duration{} : outage.detection);
      const Duration since_try = (now - outage.ejected_at) % cycle;
      outage.restored_at =
          now < outage.ejected_at ? now : std::min(now + outage.wait - since_try, kNever - Duration(1));
      outage.health = Health::up;
    }
    if (outage.ejected_at <= now && now < outage.restored_at) ejected_.push_back(id);
  }
  std::erase_if(outages_, [&](const auto& entry) { return entry.second.restored_at <= now; });
}

Time EjectionFlow::next_change() const {
  Time next = kNever;
  for (const auto& [id, outage] : outages_)
    next = std::min(next, outage.ejected_at > now_ ? outage.ejected_at : outage.restored_at);
  return next;
}

double EjectionFlow::tried_again(WorkloadId workload, Health health) const {
  double share = 0;
  for (const NodeId id : ejected_) {
    const Outage& outage = outages_.at(id);
    if (probes_ || outage.health != health) continue;
    share +=
        outage.traffic[workload] * to_seconds(outage.detection) / to_seconds(outage.detection + outage.wait);
  }
  return share;
}

}  // namespace stampede
