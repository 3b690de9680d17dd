#include <limits>

#include "models/client/clients.hpp"

namespace stampede {
namespace {

std::vector<Stock> stocks_of(const Model& model) {
  std::vector<Stock> stocks;
  stocks.reserve(model.workloads.size());
  for (const WorkloadOptions& workload : model.workloads) {
    stocks.emplace_back(workload.stock.value_or(std::numeric_limits<std::uint64_t>::max()));
  }
  return stocks;
}

}  // namespace

Clients::Clients(World& world, Transport& transport, Traffic& traffic, HotKeys& hot_keys,
                 const Standing& standing)
    : world_(world),
      options_(world.model.clients),
      transport_(transport),
      traffic_(traffic),
      hot_keys_(hot_keys),
      router_(world, transport, hot_keys, standing.gutter),
      local_caches_(world, hot_keys),
      retries_(options_.retry, options_.count),
      breakers_(options_.breaker),
      throttles_(standing.admitted),
      endings_(world),
      stocks_(stocks_of(world.model)),
      write_behind_(world, transport, router_, hot_keys, stocks_),
      minds_sizes_(world.model.minds_sizes()) {}

void Clients::on_arrival(const Arrival& arrival, std::optional<User> user) {
  Request whole{.key = arrival.key,
                .arrived = arrival.at,
                .luck = static_cast<std::uint32_t>(arrival.luck),
                .client = static_cast<std::uint32_t>(spread_over(arrival.luck, options_.count)),
                .workload = arrival.workload,
                .operation = arrival.operation};
  Counts& counts = world_.counts(whole);
  ++counts[Count::requests];
  counts[Count::reads] += whole.is_read() ? 1 : 0;

  const double admitted = throttles_.admitted(world_.now);
  if (admitted < 1 && world_.luck(whole, Draw::throttle).uniform() >= admitted) {
    ++counts[Count::throttled];
    return endings_.turn_away(whole, user);
  }
  if (!user && hot_keys_.empty() && world_.model.workloads[whole.workload].keys_per_read == 1) {
    return launch(arrival, whole, {whole.key});
  }

  split(whole);
  if (whole.is_read()) counts[Count::extra_fetches] += parts_.size() - 1;
  if (parts_.size() > 1 || user) whole.parent = endings_.gather(parts_.size(), user);
  for (const Part& part : parts_) {
    launch(arrival, whole, part);
    whole.luck = static_cast<std::uint32_t>(mix(whole.luck, 1));
  }
}

void Clients::split(const Request& whole) {
  parts_.clear();
  add_parts(whole.key, whole);
  Random random = world_.luck(whole, Draw::keys);
  const std::uint32_t keys = whole.is_read() ? world_.model.workloads[whole.workload].keys_per_read : 1;
  for (std::uint32_t i = 1; i < keys; ++i)
    add_parts(traffic_.generator(whole.workload)->draw_key(random), whole);
}

void Clients::add_parts(Key key, const Request& whole) {
  hot_keys_.observe(key);
  const HotKeys::Rule* rule = hot_keys_.find(Effect::copies, key, whole.workload);
  if (rule == nullptr) return parts_.push_back({key});
  const Remedy& remedy = rule->remedy;
  const Reach reach = remedy.reach_of(whole.operation);
  if (reach == Reach::original) return parts_.push_back({key});
  if (reach == Reach::one) {
    return parts_.push_back(
        {key.copy(remedy.spread, world_.luck(whole, Draw::copy).below(remedy.copies)), &remedy});
  }
  for (std::uint32_t copy = 0; copy < remedy.copies; ++copy)
    parts_.push_back({key.copy(remedy.spread, copy), &remedy});
}

void Clients::launch(const Arrival& arrival, const Request& whole, const Part& part) {
  const RequestId id = world_.requests.add(whole);
  Request& request = world_.requests[id];
  request.key = part.key;
  if (part.remedy != nullptr) request.shares_row = part.remedy->shares_row;
  if (world_.requests.carry_payloads()) {
    Payload& payload = world_.requests.payload(id);
    const std::uint32_t pieces = part.remedy != nullptr ? part.remedy->pieces() : 1;
    payload.ttl = arrival.ttl;
    payload.size = piece_of(arrival.size, pieces);
    world_.ledger.brief(request.row(), payload);
    if (minds_sizes_ && payload.size == 0)
      payload.size = piece_of(traffic_.size_of(part.key, whole.workload), pieces);
  }
  retries_.note_first_attempt(whole.client);
  attempt(id);
}

}  // namespace stampede
