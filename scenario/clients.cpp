#include <algorithm>

#include "scenario/misleading_defaults.hpp"
#include "scenario/sections.hpp"

namespace stampede {
namespace {

RetryOptions read_retry(const Section& table) {
  RetryOptions retry{.is_given = true,
                     .attempts = static_cast<std::uint8_t>(table["attempts"].count(1, 100)),
                     .backoff = table["backoff"].time()};
  if (const auto most = table.find("max_backoff")) retry.max_backoff = most->time();
  retry.jitter = table["jitter"].flag();
  if (const auto budget = table.find("budget")) retry.budget = budget->number(0, 100);
  return retry;
}

BreakerOptions read_breaker(const Section& table) {
  return {.failure_ratio = table["failure_ratio"].number(0.001, 1),
          .queries = static_cast<std::uint32_t>(table["queries"].count(1, 1'000'000)),
          .cooldown = table["cooldown"].positive_time()};
}

void read_pools(const Section& table, ClientOptions& clients) {
  constexpr std::int64_t kMost = 1'000'000'000;
  if (const auto workers = table.find("workers"))
    clients.workers = static_cast<std::uint32_t>(workers->count(1, kMost));
  if (const auto limit = table.find("queue_limit")) {
    if (!table.has("workers")) limit->fail("no request waits for a worker; set `workers`, or take this out");
    clients.queue_limit = static_cast<std::uint32_t>(limit->count(0, kMost));
  }
  clients.work = read_delay(table["work"]);
  if (const auto connections = table.find("connections"))
    clients.connections = static_cast<std::uint32_t>(connections->count(1, kMost));
}

void read_hedging(const Field& field, Model& model) {
  model.clients.hedge_after = field.time_or_never(true);
  const bool has_second_node =
      model.cache &&
      (model.cache->copies > 1 || (model.cache->replicas > 0 && model.cache->replicas_serve_reads));
  if (model.clients.hedge_after < kNever && !has_second_node)
    field.fail(
        "no second node has the key; set `cache.copies` above 1 or `cache.replicas.reads`, or take this out");
}

void read_ejection(const Section& table, Scenario& scenario) {
  const Field failures = table["failures"];
  const bool is_never = failures.is_word("never");
  scenario.model.clients.ejection = {
      .failures = is_never ? kNoLimit : static_cast<std::uint32_t>(failures.count(1, 1'000'000)),
      .retry_after = table["retry_after"].time_or_never(),
      .probe = table["probe"].flag(),
      .rehash = table["rehash"].flag(),
      .shared = table["shared"].flag()};
  if (table["retry_after"].time_or_never() < std::chrono::milliseconds(1))
    table["retry_after"].want(R"(at least "1ms")");
  if (const auto warning = misleading_rehash_in(table, scenario.model)) scenario.warnings.push_back(*warning);
}

}  // namespace

void read_users(const Section& table, Model& model) {
  if (const auto timeout = table.find("timeout")) model.users.timeout = timeout->time_or_never();
  if (const auto retry = table.find("retry")) model.users.retry = read_retry(retry->table("retry"));
}

void read_clients(const Section& table, Scenario& scenario) {
  constexpr std::array<std::string_view, 2> kOnCacheError{"database", "fail"};
  Model& model = scenario.model;
  constexpr std::array<std::string_view, 2> kWritePolicies{"delete", "update"};
  ClientOptions& clients = model.clients;
  const auto needing_cache = [&](std::string_view key, bool is_on) {
    if (is_on && !model.cache)
      table[key].fail("there is no [cache] for it to apply to; add one, or take this out");
  };
  clients.count = static_cast<std::uint32_t>(table["count"].count(1, 1'000'000));
  clients.network = read_delay(table["network"]);
  if (const auto timeout = table.find("timeout")) clients.timeout = timeout->time_or_never();
  if (const auto timeout = table.find("cache_timeout"))
    needing_cache("cache_timeout", (clients.cache_timeout = timeout->time_or_never()) < kNever);
  clients.late_fill = table["late_fill"].flag();
  if (clients.late_fill && clients.timeout == kNever)
    table["late_fill"].fail("no answer is late; set `timeout`, or take this out");
  clients.coalesce = table["coalesce"].flag();
  if (table.has("write_policy")) {
    for (WorkloadOptions& workload : model.workloads) workload.stores_writes = false;
  }
  // Beside a capture the default differs by workload, so the resolved scenario cannot spell it out.
  if (std::ranges::none_of(model.workloads, &WorkloadOptions::stores_writes)) {
    needing_cache("write_policy",
                  clients.updates_cache = table["write_policy"].choice("write policy", kWritePolicies) == 1);
  }
  clients.view_delay = read_delay(table["view_delay"]);
  if (const auto retry = table.find("retry")) clients.retry = read_retry(retry->table("retry"));
  if (const auto breaker = table.find("breaker")) clients.breaker = read_breaker(breaker->table("breaker"));
  if (const auto field = table.find("local_cache")) {
    const Section local = field->table("local_cache");
    clients.local_cache = {read_capacity(local["capacity"]), local["ttl"].time_or_never()};
  }
  read_pools(table, clients);
  if (const auto hedge = table.find("hedge_after")) read_hedging(*hedge, model);
  needing_cache("on_cache_error", clients.fails_on_cache_error =
                                      table["on_cache_error"].choice("response", kOnCacheError) == 1);
  needing_cache("delete_on_error", clients.deletes_on_error = table["delete_on_error"].flag());
  needing_cache("ejection", table.has("ejection"));
  if (const auto ejection = table.find("ejection")) read_ejection(ejection->table("ejection"), scenario);
}

}  // namespace stampede
