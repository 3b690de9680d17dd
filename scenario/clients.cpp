#include <algorithm>

#include "scenario/keys.hpp"
#include "scenario/sections.hpp"

namespace stampede {
namespace {

/// Beside a capture the default differs by workload, so the resolved scenario cannot spell it out.
void read_write_policy(const Section& table, Model& model) {
  constexpr std::array<std::string_view, 2> kPolicies{"delete", "update"};
  if (!table.has("write_policy") && std::ranges::any_of(model.workloads, &WorkloadOptions::stores_writes))
    return;
  for (WorkloadOptions& workload : model.workloads) workload.stores_writes = false;
  model.clients.updates_cache = table["write_policy"].choice("write policy", kPolicies) == 1;
}

}  // namespace

void read_users(const Field& field, Model& model) {
  model.users.retry.is_given = kUserKeys.read(field, model.users).has("retry");
}

void read_clients(const Field& field, Model& model) {
  ClientOptions& clients = model.clients;
  const Section table = kClientKeys.read(field, clients);
  clients.retry.is_given = table.has("retry");
  read_write_policy(table, model);
  for (const auto& [key, is_on] : {std::pair("cache_timeout", clients.cache_timeout < kNever),
                                   std::pair("write_policy", clients.updates_cache),
                                   std::pair("on_cache_error", clients.fails_on_cache_error),
                                   std::pair("delete_on_error", clients.deletes_on_error),
                                   std::pair("cache_tries", clients.cache_tries.has_value()),
                                   std::pair("ejection", clients.ejection.has_value())})
    table.refuse_idle(key, is_on && !model.cache, "there is no [cache] for it to apply to; add one");
  const auto has_own_ejection = [](const Member& m) {
    return m.ejection.max_fails || m.ejection.fail_timeout;
  };
  if (model.cache && !clients.ejection && std::ranges::any_of(model.cache->members, has_own_ejection))
    field.fail("a node has `max_fails` or `fail_timeout`, but no node is ever ejected; add `ejection = {}`");
  table.refuse_idle("late_fill", clients.late_fill && clients.timeout == kNever,
                    "no answer is late; set `timeout`");
  table.refuse_idle("queue_limit", !table.has("workers"), "no request waits for a worker; set `workers`");
  const bool has_second_node = model.cache && (model.cache->has_copies() || model.cache->reads_replicas());
  for (const auto& [key, is_on] : {std::pair("hedge_after", clients.hedge_after < kNever),
                                   std::pair("miss_failover", clients.miss_failover)})
    table.refuse_idle(key, is_on && !has_second_node,
                      "no second node has the key; set `cache.copies` above 1 or `cache.replicas.reads`");
}

}  // namespace stampede
