#include "scenario/schema.hpp"

namespace stampede {
namespace {

TableSpec tier_table(std::string_view name, std::vector<KeySpec> own) {
  own.insert(own.end(), {{"zones"},
                         {"partitioner", R"("ring")"},
                         {"queue_limit"},
                         {"bandwidth"},
                         {"price"},
                         {"replicas"},
                         {"failover"}});
  return {name, own};
}

// clang-format off
std::vector<TableSpec> all_tables() {
  return {
      {"scenario", {{"version"}, {"duration"}, {"window", R"("1s")"}, {"warmup", R"("0s")"}, {"seed", "1"}, {"start"},
                    {"workload"}, {"users"}, {"clients", "{}"}, {"cache"}, {"database", "{}"}, {"event"}, {"hot_key"},
                    {"recovery", "{}"}, {"expect"}, {"load", "1.0"}, {"choice"}}},
      {"workload", {{"name"}, {"rate"}, {"arrivals", R"("poisson")"}, {"keys"}, {"zipf", "0.99"}, {"key_pattern"},
                    {"shuffle", "true"}, {"size", R"("1KiB")"}, {"keys_per_read", "1"}, {"mix", "{ read = 1.0 }"},
                    {"popularity"}, {"stock"}, {"trace"}, {"from", R"("0s")"}, {"until"}, {"cache"}, {"database"}}},
      {"workload.cache", {{"ttl"}, {"service"}, {"fill"}}},
      {"workload.database", {{"service"}, {"write_service"}, {"scatter", "false"}}},
      {"users", {{"timeout"}, {"retry"}}},
      {"rate", {{"file"}, {"column"}}},
      {"arrivals", {{"kind"}, {"users"}, {"think", R"("0s")"}}},
      {"mix", {{"read"}, {"write"}, {"delete"}, {"increment"}, {"reserve"}}},
      {"trace", {{"file"}, {"format", R"("csv")"}, {"columns"}, {"all_reads", "false"}, {"drop_fills"},
                 {"skip_unknown", "false"}, {"reorder"}, {"speed", "1.0"}}},
      {"columns", {{"time"}, {"key"}, {"op"}, {"size"}, {"ttl"}}},
      {"distribution", {{"kind"}, {"value"}, {"mean"}, {"min"}, {"p1"}, {"p5"}, {"p10"}, {"p25"}, {"p50"}, {"p75"},
                        {"p90"}, {"p95"}, {"p99"}, {"p999"}, {"p9999"}, {"max"}, {"stddev"}}},
      {"clients", {{"count", "100"}, {"network", R"("100us")"}, {"timeout"}, {"cache_timeout"}, {"late_fill", "false"},
                   {"coalesce", "false"}, {"write_policy", R"("delete")"}, {"view_delay", R"("0s")"}, {"retry"},
                   {"breaker"}, {"local_cache"}, {"workers"}, {"queue_limit"}, {"work", R"("0s")"}, {"connections"},
                   {"hedge_after"}, {"on_cache_error", R"("database")"}, {"delete_on_error", "false"}, {"ejection"}}},
      {"ejection", {{"failures", "2"}, {"retry_after", R"("30s")"}, {"probe", "false"}, {"rehash", "true"},
                    {"shared", "false"}}},
      {"retry", {{"attempts", "3"}, {"backoff", R"("50ms")"}, {"max_backoff"}, {"jitter", "true"}, {"budget"}}},
      {"breaker", {{"failure_ratio", "0.5"}, {"queries", "20"}, {"cooldown", R"("5s")"}}},
      {"local_cache", {{"capacity", "1000"}, {"ttl", R"("5s")"}}},
      {"node", {{"name"}, {"weight"}, {"zone"}, {"slots"}, {"first_key"}, {"down"}}},
      tier_table("cache", {{"nodes"}, {"concurrency", "1"}, {"service", R"("10us")"}, {"capacity"},
                           {"eviction", R"("lru")"}, {"ttl"}, {"ttl_jitter", "0.0"}, {"grace", R"("0s")"},
                           {"early_refresh", "0.0"}, {"leases", "false"}, {"copies", "1"}, {"gutter"},
                           {"fill", "true"}}),
      {"gutter", {{"nodes", "1"}, {"ttl", R"("10s")"}}},
      tier_table("database", {{"nodes", "1"}, {"concurrency", "64"},
                              {"service", R"({ kind = "exponential", mean = "5ms" })"}, {"queue", R"("fifo")"},
                              {"cancel", "false"}, {"row_lock", "false"}, {"throughput"}, {"write_service"},
                              {"statement_timeout"}}),
      {"replicas", {{"count", "1"}, {"lag", R"("0s")"}, {"reads"}, {"apply"}}},
      {"failover", {{"detection", R"("15s")"}, {"promotion", R"("1s")"}, {"full_coverage", "false"}}},
      {"event", {{"name"}, {"at"}, {"after"}, {"wait", R"("0s")"}, {"action"}, {"tier"}, {"nodes"}, {"zone"}, {"each"}, {"batch"},
                 {"every"}, {"rebalance"}, {"mode", R"("refuse")"}, {"eject_after"}, {"downtime"},
                 {"keep_data", "false"}, {"with"}, {"keep_position", "true"}, {"weight"}, {"partitioner"}, {"factor"},
                 {"share"}, {"duration"}, {"workload"}, {"values"}, {"postpone"}}},
      {"hot_key", {{"name"}, {"keys"}, {"workload"}, {"detect"}, {"from", R"("0s")"}, {"remedy"}}},
      {"detect", {{"share", "0.05"}, {"every", R"("1s")"}}},
      {"recovery", {{"quiet", R"("5s")"}, {"miss_rise", "0.1"}, {"miss_floor", "0.001"}, {"noise", "4.0"},
                    {"failed_rise", "0.001"}, {"latency_factor", "2.0"}, {"latency_floor", R"("1ms")"},
                    {"throughput_drop", "0.1"}}},
  };
}
// clang-format on

}  // namespace

std::span<const TableSpec> scenario_schema() {
  static const std::vector<TableSpec> tables = all_tables();
  return tables;
}

}  // namespace stampede
