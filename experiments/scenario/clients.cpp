#include "experiments/scenario/sections.hpp"

namespace stampede {
namespace {

RetryOptions read_retry(const Section& table) {
  RetryOptions retry{.attempts = static_cast<std::uint8_t>(table["attempts"].count(1, 100)),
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

}  // namespace

void read_clients(const Section& table, Model& model) {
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
  needing_cache("write_policy",
                clients.updates_cache = table["write_policy"].choice("write policy", kWritePolicies) == 1);
  clients.view_delay = read_delay(table["view_delay"]);
  if (const auto retry = table.find("retry")) clients.retry = read_retry(retry->table("retry"));
  if (const auto breaker = table.find("breaker")) clients.breaker = read_breaker(breaker->table("breaker"));
  if (const auto field = table.find("local_cache")) {
    const Section local = field->table("local_cache");
    clients.local_cache = {read_capacity(local["capacity"]), local["ttl"].time_or_never()};
  }
}

}  // namespace stampede
