#include "models/warm_start/demand.hpp"

#include <algorithm>
#include <utility>

#include "models/analytic/popularity.hpp"

namespace stampede {
namespace {

/// Returns the flows of the workloads that use caches, with every write as a delete.
std::vector<Demand::Flow> flows_of(const Model& model, const Traffic& traffic, const EarlierRates& rates) {
  std::vector<Demand::Flow> flows;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const WorkloadOptions& workload = model.workloads[id];
    if (rates[id] == 0 || !workload.cache.is_used) continue;
    const double reads = workload.share_of(Operation::read);
    flows.push_back({.workload = id,
                     .popularity = &traffic.generator(id)->popularity(),
                     .rates = KeyRates{reads * workload.keys_per_read, 0, workload.write_share()} * rates[id],
                     .fills = true,
                     .mean_bytes = workload.value_bytes.mean(),
                     .past = {model, id}});
  }
  return flows;
}

bool may_read_items_of(const WorkloadOptions& reader, const WorkloadOptions& storer) {
  return !reader.literal_keys.empty() ||
         (storer.literal_keys.empty() && reader.key_pattern == storer.key_pattern);
}

}  // namespace

Demand Demand::on_tier(const Model& model, const Traffic& traffic, const EarlierRates& rates) {
  std::vector<Flow> flows = flows_of(model, traffic, rates);
  for (Flow& flow : flows) {
    flow.fills = model.fills(flow.workload);
    flow.lifetime = model.cache->lifetime;
    flow.lifetime.ttl = model.ttl(flow.workload);
    flow.lifetime.renews = model.renews(flow.workload);
    if (!model.clients.updates_cache) continue;
    const double deletes = rates[flow.workload] * model.workloads[flow.workload].share_of(Operation::remove);
    flow.rates.updates = std::max(0.0, std::exchange(flow.rates.deletes, deletes) - deletes);
  }
  return {model, std::move(flows)};
}

Demand Demand::on_client(const Model& model, const Traffic& traffic, const EarlierRates& rates, Duration ttl,
                         Time started) {
  std::vector<Flow> flows = flows_of(model, traffic, rates);
  for (Flow& flow : flows) {
    flow.rates = flow.rates * (1.0 / model.clients.count);
    flow.lifetime = {ttl};
    if (started > -kNever) flow.past.begin_at(to_seconds(-started));
  }
  return {model, std::move(flows)};
}

Demand::Demand(const Model& model, std::vector<Flow> flows) : flows_(std::move(flows)) {
  for (Flow& flow : flows_) {
    for (const Flow& other : flows_) {
      const bool stores = (other.fills ? other.rates.uses() : other.rates.updates) > 0;
      const bool are_shared = &flow == &other || may_read_items_of(model.workloads[flow.workload],
                                                                   model.workloads[other.workload]);
      if (!stores || !are_shared || flow.rates.uses() == 0) continue;
      flow.longest_life =
          std::max(flow.longest_life, seconds_or_eternity(other.lifetime.ttl + other.lifetime.grace));
    }
  }
}

double Demand::mean_bytes() const {
  double bytes = 0;
  double keys = 0;
  for (const Flow& flow : flows_) {
    if (flow.longest_life == 0) continue;
    keys += static_cast<double>(flow.popularity->size());
    bytes += static_cast<double>(flow.popularity->size()) * flow.mean_bytes;
  }
  return std::max(1.0, bytes / std::max(keys, 1.0));
}

double Demand::longest_life() const {
  return flows_.empty() ? 0 : std::ranges::max(flows_, {}, &Flow::longest_life).longest_life;
}

double Demand::requests_per_second() const {
  double rate = 0;
  for (const Flow& flow : flows_) rate += flow.rates.requests();
  return rate;
}

double Demand::keys_within(double age) const {
  double keys = 0;
  for (const Flow& flow : flows_)
    keys += distinct_keys(flow.popularity->ranks(),
                          flow.rates.uses() * flow.past.span_within(std::min(age, flow.longest_life)));
  return keys;
}

double Demand::age_of(double keys) const {
  return horizon_for([this](double age) { return keys_within(age); }, keys, longest_life());
}

}  // namespace stampede
