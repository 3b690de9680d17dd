#include "scenario/keys.hpp"

#include <algorithm>
#include <iterator>

#include "scenario/values.hpp"

namespace stampede {
namespace {

constexpr std::int64_t kBillion = 1'000'000'000;

// These are the types of the rows, beside those that `Field` and values.hpp have.

template <class Whole = std::uint32_t>
auto whole_in(std::int64_t least, std::int64_t most) {
  return [=](const Field& field) { return static_cast<Whole>(field.count(least, most)); };
}

auto number_in(double least, double most) {
  return [=](const Field& field) { return field.number(least, most); };
}

/// The key is one of two words, and the second means true.
auto either(std::string_view what, std::string_view off, std::string_view on) {
  return [=](const Field& field) { return field.choice(what, std::array{off, on}) == 1; };
}

Duration time_limit(const Field& field) { return field.time_or_never(); }
Duration any_time_limit(const Field& field) { return field.time_or_never(true); }

std::uint32_t count_limit(const Field& field) {
  return field.is_word("never") ? kNoLimit : whole_in(1, 1'000'000)(field);
}

/// Each period is an event, and a much shorter one would make the run take days.
Duration period(const Field& field) {
  if (field.time_or_never() < std::chrono::milliseconds(1)) field.want(R"(at least the limit of "1ms")");
  return field.time_or_never();
}

std::vector<Duration> periods(const Field& field) {
  std::vector<Duration> all;
  for (const Field& item : field.items()) all.push_back(period(item));
  if (all.empty()) field.want("at least one time");
  return all;
}

std::array<double, 2> range_of_shares(const Field& field) {
  const std::vector<Field> ends = field.items();
  if (ends.size() != 2) field.want("the least and the greatest share, as [0.05, 0.5]");
  return {ends[0].number(0, 1), ends[1].number(ends[0].number(0, 1), 1)};
}

std::vector<CallFault> faults(const Field& field) {
  constexpr std::array<std::string_view, 3> kFaults{"refusals", "timeouts", "errors"};
  std::vector<CallFault> all;
  for (const Field& item : field.items())
    all.push_back(static_cast<CallFault>(item.choice("kind of failure", kFaults)));
  return all;
}

std::optional<std::uint32_t> tries(const Field& field) {
  if (field.is_word("copies")) return std::nullopt;
  if (field.is_word("all")) return kNoLimit;
  if (!field.is_number()) field.want(R"(a number of nodes, "copies" or "all")");
  return whole_in(1, kMostMembers)(field);
}

std::optional<Bytes> size_limit(const Field& field) {
  return field.is_word("none") ? std::nullopt : std::optional(read_positive_size(field));
}

ReadCopy copy_to_read(const Field& field) {
  return static_cast<ReadCopy>(
      field.choice("copy", std::array<std::string_view, 3>{"first", "client", "random"}));
}

/// This is the member at the end of a chain of members.
template <auto... kMembers>
constexpr auto kAt = [](auto& owner) -> auto& {
  return (owner.*....*kMembers);
};

constexpr auto kSelf = [](auto& owner) -> auto& { return owner; };

// clang-format off
const KeyTable<RetryOptions> kRetryKeys{"retry", {
    {"attempts", "3", kBoth | kLive, &RetryOptions::attempts, whole_in<std::uint8_t>(1, 100)},
    {"backoff", R"("50ms")", kBoth | kLive, &RetryOptions::backoff, &Field::time},
    {"max_backoff", "", kBoth | kLive, &RetryOptions::max_backoff, &Field::time},
    {"jitter", "true", kBoth | kLive, &RetryOptions::jitter, &Field::flag},
    {"budget", "", kBoth | kLive, &RetryOptions::budget, number_in(0, 100)}}};

const KeyTable<BreakerOptions> kBreakerKeys{"breaker", {
    {"failure_ratio", "0.5", kShortcuts, &BreakerOptions::failure_ratio, number_in(0.001, 1)},
    {"queries", "20", kShortcuts, &BreakerOptions::queries, whole_in(1, 1'000'000)},
    {"cooldown", R"("5s")", kShortcuts, &BreakerOptions::cooldown, &Field::positive_time}}};

const KeyTable<LocalCacheOptions> kLocalCacheKeys{"local_cache", {
    {"capacity", "1000", kBoth, &LocalCacheOptions::capacity, read_capacity},
    {"ttl", R"("5s")", kBoth, &LocalCacheOptions::ttl, time_limit}}};

const KeyTable<EjectionOptions> kEjectionKeys{"ejection", {
    {"failures", "2", kBoth, &EjectionOptions::failures, count_limit},
    {"counts", R"(["refusals", "timeouts", "errors"])", kBoth, &EjectionOptions::counts, faults},
    {"on_refusal", "false", kBoth, &EjectionOptions::ejects_on_refusal, &Field::flag},
    {"pipelined", "false", kBoth, &EjectionOptions::is_pipelined, &Field::flag},
    {"within", R"("0s")", kBoth, &EjectionOptions::within, &Field::time},
    {"pause", R"("0s")", kBoth, &EjectionOptions::pause, &Field::time},
    {"max_share", "1.0", kBoth, &EjectionOptions::most_share, number_in(0, 1)},
    {"retry_after", R"("30s")", kBoth, &EjectionOptions::retry_after, periods},
    {"jitter", "[0.0, 0.0]", kBoth, &EjectionOptions::jitter, range_of_shares},
    {"probe", "false", kBoth, &EjectionOptions::probe, &Field::flag},
    {"rehash", "true", kBoth, &EjectionOptions::rehash, &Field::flag},
    {"shared", "false", kBoth, &EjectionOptions::shared, &Field::flag}}};

const KeyTable<GutterOptions> kGutterKeys{"gutter", {
    {"nodes", "1", kBoth, &GutterOptions::nodes, whole_in(1, kMostMembers)},
    {"ttl", R"("10s")", kBoth, &GutterOptions::ttl, &Field::positive_time}}};

const KeyTable<TierOptions> kReplicaKeys{"replicas", {
    {"count", "1", kBoth, &TierOptions::replicas, whole_in(0, kMostReplicas)},
    {"lag", R"("0s")", kBoth, &TierOptions::replica_lag, read_delay},
    {"reads", "", kBoth},
    {"apply", "", kBoth, &TierOptions::replica_apply, read_delay}}};

const KeyTable<WorkloadDatabase> kWorkloadDatabaseKeys{"workload.database", {
    {"service", "", kBoth | kLive, &WorkloadDatabase::service, read_delay},
    {"write_service", "", kBoth | kLive, &WorkloadDatabase::write_service, read_delay},
    {"scatter", "false", kBoth | kLive, &WorkloadDatabase::scatter, &Field::flag}}};

const KeyTable<TraceColumns> kColumnKeys{"columns", {
    {"time", "", kBoth, &TraceColumns::time, &Field::text},
    {"key", "", kBoth, &TraceColumns::key, &Field::text},
    {"op", "", kBoth, &TraceColumns::op, &Field::text},
    {"size", "", kBoth, &TraceColumns::size, &Field::text},
    {"ttl", "", kBoth, &TraceColumns::ttl, &Field::text}}};

const KeyTable<DetectOptions> kDetectKeys{"detect", {
    {"share", "0.05", kShortcuts, &DetectOptions::share, number_in(1e-4, 1)},
    {"every", R"("1s")", kShortcuts, &DetectOptions::every, period}}};

/// Returns the rows that the two tiers have in common, followed by a tier's own.
template <class Options>
std::vector<KeyRow<Options>> tier_rows(std::string_view nodes, std::string_view concurrency, std::string_view service,
                                       const std::vector<KeyRow<Options>>& own) {
  std::vector<KeyRow<Options>> rows{
      {"nodes", nodes, kBoth, &Options::members, read_tier_members},
      {"zones", "", kBoth, &Options::zones, read_zones},
      {"partitioner", R"("ring")", kBoth},
      {"concurrency", concurrency, kBoth | kLive, kAt<&Options::station, &StationOptions::concurrency>, whole_in(1, kBillion)},
      {"service", service, kBoth | kLive, &Options::service, read_delay},
      {"queue_limit", "", kBoth | kLive, kAt<&Options::station, &StationOptions::queue_limit>, whole_in(0, kBillion)},
      {"price", "", kBoth, &Options::price, number_in(0, 1e12)},
      {"replicas", "", kBoth, kSelf, kReplicaKeys},
      {"failover", "", kBoth}};
  rows.insert(rows.end(), own.begin(), own.end());
  return rows;
}

/// These tables each spell one value, so whatever supports their key supports all of theirs.
TableSpec value_table(std::string_view name, std::vector<KeySpec> keys) {
  for (KeySpec& key : keys) key.support = kBoth;
  return {name, keys};
}

}  // namespace

const KeyTable<Model> kTopKeys{"scenario", {
    {"version", "", kBoth},
    {"description", "", kBoth},
    {"currency", "", kBoth},
    {"duration", "", kBoth, &Model::duration, &Field::positive_time},
    {"window", R"("1s")", kBoth, &Model::window, &Field::positive_time},
    {"warmup", R"("0s")", kBoth, &Model::warmup, &Field::time},
    {"seed", "1", kBoth, &Model::seed, whole_in<std::uint64_t>(0, std::int64_t{1} << 62)},
    {"load", "1.0", kBoth}, {"start", "", kBoth}, {"workload", "", kBoth}, {"users", "", kBoth},
    {"clients", "{}", kBoth}, {"cache", "", kBoth}, {"database", "{}", kBoth}, {"event", "", kBoth},
    {"hot_key", "", kShortcuts}, {"recovery", "{}", kBoth}, {"expect", "", kBoth},
    {"uncertain", "", kBoth}, {"choice", "", kBoth}}};

const KeyTable<WorkloadOptions> kWorkloadKeys{"workload", {
    {"name", "", kBoth}, {"rate", "", kBoth}, {"arrivals", R"("poisson")", kBoth}, {"keys", "", kBoth},
    {"key_pattern", "", kBoth}, {"popularity", "", kBoth}, {"mix", "{ read = 1.0 }", kBoth}, {"trace", "", kBoth},
    {"cache", "", kBoth},
    {"zipf", "0.99", kBoth, &WorkloadOptions::zipf, number_in(0, 1e300)},
    {"zipf_offset", "", kBoth, &WorkloadOptions::zipf_offset, number_in(0, 1e12)},
    {"shuffle", "true", kBoth, &WorkloadOptions::shuffle, &Field::flag},
    {"keys_per_read", "1", kBoth, &WorkloadOptions::keys_per_read, whole_in(1, 10'000)},
    {"size", R"("1KiB")", kBoth, &WorkloadOptions::value_bytes, read_sizes},
    {"stock", "", kShortcuts, &WorkloadOptions::stock, whole_in<std::uint64_t>(0, 1000 * kBillion)},
    {"database", "", kBoth, &WorkloadOptions::database, kWorkloadDatabaseKeys},
    {"from", R"("0s")", kBoth, &WorkloadOptions::from, &Field::time},
    {"until", "", kBoth, &WorkloadOptions::until, time_limit}}};

const KeyTable<WorkloadCache> kWorkloadCacheKeys{"workload.cache", {
    {"ttl", "", kBoth | kLive, &WorkloadCache::ttl, time_limit},
    {"service", "", kBoth | kLive, &WorkloadCache::service, read_delay},
    {"renew", "", kNeither, &WorkloadCache::renew, &Field::flag},
    {"fill", "", kBoth | kLive, &WorkloadCache::fill, &Field::flag}}};

const KeyTable<TraceOptions> kTraceKeys{"trace", {
    {"file", "", kBoth}, {"format", R"("csv")", kBoth}, {"reorder", "", kBoth}, {"speed", "1.0", kBoth},
    {"columns", "", kBoth, &TraceOptions::columns, kColumnKeys},
    {"all_reads", "false", kBoth, &TraceOptions::all_reads, &Field::flag},
    {"drop_fills", "", kBoth, &TraceOptions::drop_fills, &Field::flag},
    {"skip_unknown", "false", kBoth, &TraceOptions::skip_unknown, &Field::flag}}};

const KeyTable<UserOptions> kUserKeys{"users", {
    {"timeout", "", kBoth | kLive, &UserOptions::timeout, time_limit},
    {"retry", "", kBoth, &UserOptions::retry, kRetryKeys}}};

const KeyTable<ClientOptions> kClientKeys{"clients", {
    {"count", "100", kBoth, &ClientOptions::count, whole_in(1, 1'000'000)},
    {"network", R"("100us")", kBoth, &ClientOptions::network, read_delay},
    {"timeout", "", kBoth | kLive, &ClientOptions::timeout, time_limit},
    {"cache_timeout", "", kBoth | kLive, &ClientOptions::cache_timeout, time_limit},
    {"late_fill", "false", kBoth | kLive, &ClientOptions::late_fill, &Field::flag},
    {"coalesce", "false", kBoth | kLive, &ClientOptions::coalesce, &Field::flag},
    {"write_policy", R"("delete")", kBoth},
    {"view_delay", R"("0s")", kShortcuts, &ClientOptions::view_delay, read_delay},
    {"retry", "", kBoth, &ClientOptions::retry, kRetryKeys},
    {"breaker", "", kShortcuts, &ClientOptions::breaker, kBreakerKeys},
    {"local_cache", "", kBoth, &ClientOptions::local_cache, kLocalCacheKeys},
    {"workers", "", kBoth | kLive, &ClientOptions::workers, whole_in(1, kBillion)},
    {"queue_limit", "", kBoth | kLive, &ClientOptions::queue_limit, whole_in(0, kBillion)},
    {"work", R"("0s")", kBoth | kLive, &ClientOptions::work, read_delay},
    {"connections", "", kBoth | kLive, &ClientOptions::connections, whole_in(1, kBillion)},
    {"hedge_after", "", kLive, &ClientOptions::hedge_after, any_time_limit},
    {"on_cache_error", R"("database")", kBoth | kLive, &ClientOptions::fails_on_cache_error, either("response", "database", "fail")},
    {"delete_on_error", "false", kShortcuts | kLive, &ClientOptions::deletes_on_error, &Field::flag},
    {"cache_tries", R"("copies")", kBoth, &ClientOptions::cache_tries, tries},
    {"miss_failover", "false", kNeither, &ClientOptions::miss_failover, &Field::flag},
    {"ejection", "", kBoth, &ClientOptions::ejection, kEjectionKeys}}};

const KeyTable<Member> kNodeKeys{"node", {
    {"name", "", kBoth, &Member::name, &Field::text},
    {"weight", "", kBoth, &Member::weight, number_in(0, 1e9)},
    {"zone", "", kBoth, &Member::zone, &Field::text},
    {"slots", "", kBoth, &Member::slots, &Field::any_text},
    {"first_key", "", kBoth, &Member::first_key, &Field::any_text},
    {"down", "", kBoth, &Member::down, &Field::flag},
    {"max_fails", "", kBoth, kAt<&Member::ejection, &OwnEjection::max_fails>, whole_in(0, 1'000'000)},
    {"fail_timeout", "", kBoth, kAt<&Member::ejection, &OwnEjection::fail_timeout>, period},
    {"replicas", "", kBoth, &Member::replicas, read_replicas}}};

const KeyTable<FailoverOptions> kFailoverKeys{"failover", {
    {"detection", R"("15s")", kBoth, &FailoverOptions::detection, &Field::time},
    {"promotion", R"("1s")", kBoth, &FailoverOptions::promotion, &Field::time},
    {"full_coverage", "false", kBoth}, {"quorum", "false", kBoth}}};

const KeyTable<Replica> kOwnReplicaKeys{"replica", {
    {"name", "", kBoth, &Replica::name, &Field::text},
    {"zone", "", kBoth, &Replica::zone, &Field::text},
    {"failover", "true", kBoth, &Replica::may_take_over, &Field::flag}}};

const KeyTable<CacheOptions> kCacheKeys{"cache", tier_rows<CacheOptions>("", "1", R"("10us")", {
    {"bandwidth", "", kNeither, &CacheOptions::bandwidth, read_positive_size},
    {"capacity", "", kBoth | kLive, &CacheOptions::capacity, read_capacity},
    {"eviction", R"("lru")", kBoth, &CacheOptions::eviction, read_eviction},
    {"ttl", "", kBoth | kLive, kAt<&CacheOptions::lifetime, &Lifetime::ttl>, time_limit},
    {"ttl_jitter", "0.0", kBoth | kLive, kAt<&CacheOptions::lifetime, &Lifetime::jitter>, number_in(0, 1)},
    {"renew", "", kNeither, kAt<&CacheOptions::lifetime, &Lifetime::renews>, &Field::flag},
    {"grace", R"("0s")", kShortcuts, kAt<&CacheOptions::lifetime, &Lifetime::grace>, &Field::time},
    {"early_refresh", "0.0", kNeither, &CacheOptions::early_refresh, number_in(0, 1000)},
    {"fill", "true", kBoth | kLive, &CacheOptions::fill, &Field::flag},
    {"leases", "false", kBoth | kLive, &CacheOptions::leases, &Field::flag},
    {"max_item_size", "", kBoth, &CacheOptions::max_item_size, size_limit},
    {"copies", "1", kEstimate}, {"program", "", kBoth},
    {"read_copy", R"("first")", kNeither, &CacheOptions::read_copy, copy_to_read},
    {"eject_after", "", kBoth, &CacheOptions::eject_after, any_time_limit},
    {"gutter", "", kBoth, &CacheOptions::gutter, kGutterKeys}})};

const KeyTable<DatabaseOptions> kDatabaseKeys{"database",
    tier_rows<DatabaseOptions>("1", "64", R"({ kind = "exponential", mean = "5ms" })", {
    {"bandwidth", "", kShortcuts, &DatabaseOptions::bandwidth, read_positive_size},
    {"queue", R"("fifo")", kBoth | kLive, kAt<&DatabaseOptions::station, &StationOptions::newest_first>, either("queue order", "fifo", "lifo")},
    {"cancel", "false", kBoth | kLive, &DatabaseOptions::cancel, &Field::flag},
    {"row_lock", "false", kShortcuts, &DatabaseOptions::row_lock, &Field::flag},
    {"throughput", "", kBoth, &DatabaseOptions::throughput, read_throughput},
    {"write_service", "", kBoth | kLive, &DatabaseOptions::write_service, read_delay},
    {"statement_timeout", "", kBoth | kLive, &DatabaseOptions::statement_timeout, time_limit}})};

/// An event reads only the keys that its action has.
const KeyTable<EventOptions> kEventKeys{"event", {
    {"name", "", kBoth}, {"at", "", kBoth}, {"after", "", kBoth}, {"wait", R"("0s")", kBoth}, {"action", "", kBoth},
    {"tier", "", kBoth}, {"nodes", "", kBoth}, {"zone", "", kBoth}, {"each", "", kBoth}, {"batch", "", kBoth},
    {"every", "", kBoth},
    {"when", "", kBoth},
    {"stop_when", "", kBoth}, {"rebalance", "", kBoth}, {"eject_after", "", kBoth}, {"downtime", "", kBoth},
    {"keep_data", "false", kBoth}, {"partitioner", "", kBoth}, {"factor", "", kBoth}, {"share", "", kBoth},
    {"workload", "", kBoth}, {"values", "", kBoth},
    {"mode", R"("refuse")", kBoth, &EventOptions::hangs, either("mode", "refuse", "hang")},
    {"with", "", kBoth, &EventOptions::with, read_names},
    {"keep_position", "true", kBoth, &EventOptions::keep_position, &Field::flag},
    {"weight", "", kBoth, &EventOptions::weight, number_in(0, 1e9)},
    {"duration", "", kBoth, &EventOptions::duration, time_limit},
    {"postpone", "", kBoth, &EventOptions::may_be_postponed, &Field::flag}}};

const KeyTable<HotKeyOptions> kHotKeyKeys{"hot_key", {
    {"name", "", kShortcuts}, {"workload", "", kShortcuts}, {"remedy", "", kShortcuts},
    {"keys", "", kShortcuts, &HotKeyOptions::keys, read_names},
    {"detect", "", kShortcuts, &HotKeyOptions::detect, kDetectKeys},
    {"from", R"("0s")", kShortcuts, &HotKeyOptions::from, &Field::time}}};

const KeyTable<Tolerances> kRecoveryKeys{"recovery", {
    {"quiet", R"("5s")", kBoth, &Tolerances::quiet, &Field::positive_time},
    {"miss_rise", "0.1", kBoth, &Tolerances::miss_rise, number_in(0, 1000)},
    {"miss_floor", "0.001", kBoth, &Tolerances::miss_floor, number_in(0, 1)},
    {"noise", "4.0", kBoth, &Tolerances::noise, number_in(0, 1000)},
    {"failed_rise", "0.001", kBoth, &Tolerances::failed_rise, number_in(0, 1)},
    {"latency_factor", "2.0", kBoth, &Tolerances::latency_factor, number_in(1, 1e9)},
    {"latency_floor", R"("1ms")", kBoth, &Tolerances::latency_floor, &Field::time},
    {"throughput_drop", "0.1", kBoth, &Tolerances::throughput_drop, number_in(0, 1)}}};

std::vector<TableSpec> scenario_schema() {
  return {kTopKeys.spec(), kWorkloadKeys.spec(), kWorkloadCacheKeys.spec(), kWorkloadDatabaseKeys.spec(), kTraceKeys.spec(),
      kColumnKeys.spec(), kUserKeys.spec(), kClientKeys.spec(), kRetryKeys.spec(), kBreakerKeys.spec(), kLocalCacheKeys.spec(),
      kEjectionKeys.spec(), kNodeKeys.spec(), kOwnReplicaKeys.spec(), kCacheKeys.spec(), kGutterKeys.spec(), kDatabaseKeys.spec(), kReplicaKeys.spec(),
      kFailoverKeys.spec(), kEventKeys.spec(), kHotKeyKeys.spec(), kDetectKeys.spec(), kRecoveryKeys.spec(),
      value_table("rate", {{"file"}, {"column"}}),
      value_table("arrivals", {{"kind"}, {"users"}, {"think", R"("0s")"}}),
      value_table("mix", {{"read"}, {"write"}, {"delete"}, {"increment"}, {"reserve"}, {"cache_only"}}),
          value_table("keys", {{"hit_ratio"}}),
      value_table("distribution", {{"kind"}, {"value"}, {"mean"}, {"min"}, {"p1"}, {"p5"}, {"p10"}, {"p25"}, {"p50"}, {"p75"},
                                   {"p90"}, {"p95"}, {"p99"}, {"p999"}, {"p9999"}, {"max"}, {"stddev"}, {"narrowed_by"}})};
}
// clang-format on

std::vector<LiveKey<Model>> live_keys(std::size_t workload) {
  const auto own = [workload](auto& model) -> auto& { return model.workloads[workload]; };
  std::vector<LiveKey<Model>> all;
  for (const auto& keys : {kUserKeys.live_keys<Model>("users", &Model::users),
                           kClientKeys.live_keys<Model>("clients", &Model::clients),
                           kCacheKeys.live_keys<Model>(
                               "cache", [](auto& model) -> auto& { return model.cache.value(); }),
                           kDatabaseKeys.live_keys<Model>("database", &Model::database),
                           kWorkloadCacheKeys.live_keys<Model>(
                               "workload.NAME.cache", [=](auto& model) -> auto& { return own(model).cache; }),
                           kWorkloadKeys.live_keys<Model>("workload.NAME", own)})
    std::ranges::copy(keys, std::back_inserter(all));
  return all;
}

}  // namespace stampede
