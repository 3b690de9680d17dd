// What one request costs.

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <stdexcept>

#include "base/text_file.hpp"
#include "tests/bench/goals/cases.hpp"
#include "tests/bench/goals/cluster.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

/// Speeds can be compared only if both did the same work.
void require_same_misses(const Measured& one, const Measured& other) {
  const double first = 1 - one.metrics.at("hit_ratio");
  const double second = 1 - other.metrics.at("hit_ratio");
  if (std::abs(first - second) > 0.01)
    throw std::runtime_error(fmt::format("the miss ratios disagree: {:.4f} and {:.4f}", first, second));
}

bool is_built(std::string_view program, std::string_view name, std::string_view package) {
  if (program.empty()) fmt::print("{} is skipped, because {} is not installed.\n", name, package);
  return !program.empty();
}

/// A peer is given fewer requests, so that both take a like time. The misses of a cold start weigh more in a
/// short run, so they are checked against a run of the peer's length.
Figure against_peer(const Bench& bench, const std::string& what, const std::string& program,
                    const Setup& setup, std::optional<Goal> goal) {
  const std::int64_t seconds = bench.sized(20);
  const auto runs = bench.side_by_side({bench.peer(program, seconds * kClusterRate), bench.run(setup)});
  require_same_misses(runs[0], bench.run(setup.with({fmt::format("duration={}s", seconds)}))());
  return cost_ratio(what, runs[0], runs[1], goal);
}

Figure textbook_over(const Bench& bench, const Setup& setup, Goal goal) {
  const auto runs = bench.side_by_side({bench.textbook(), bench.run(setup)});
  return cost_ratio("textbook / stampede", runs[0], runs[1], goal);
}

/// The benchmark cluster with what a real scenario has: writes, sizes, a TTL, timeouts, retries and a network
/// that varies.
Setup production_cluster(const Bench& bench) {
  return cluster(bench.sized(60s))
      .with({"workload.1.mix={ read = 0.95, write = 0.05 }",
             R"(workload.1.size={ kind = "lognormal", p50 = "400B", p99 = "10kB" })",
             R"(clients.network={ kind = "lognormal", p50 = "100us", p99 = "1ms" })", "clients.timeout=500ms",
             "clients.cache_timeout=50ms", "clients.retry={ attempts = 3 }", "cache.capacity=6MB",
             "cache.ttl=10m"});
}

Figures production(const Bench& bench) {
  return {textbook_over(bench, production_cluster(bench), at_least(5))};
}

Figures pools(const Bench& bench) {
  const Words application{"users.timeout=1s", "clients.count=100", "clients.workers=16",
                          "clients.connections=4", "clients.work=2ms"};
  return {textbook_over(bench, production_cluster(bench).with(application), at_least(4))};
}

Figures idle_feature(const Bench& bench) {
  const Setup plain = cluster(bench.sized(60s));
  const Setup with_rule = plain.with(
      {R"(hot_key=[{ keys = ["never-asked-for"], remedy = { kind = "replicate", copies = 4 } }])"});
  const auto runs = bench.side_by_side({bench.run(with_rule), bench.run(plain)});
  return {cost_ratio("with a rule that matches nothing / without", runs[0], runs[1], at_most(1.15))};
}

Figures replay(const Bench& bench) {
  const Duration duration = bench.sized(60s);
  const auto runs = bench.side_by_side(
      {bench.run(cluster_on_oracle_general(duration, bench.file("trace.bin"))), bench.run(cluster(duration)),
       bench.run(cluster_on_csv(duration, bench.file("trace.csv"))), bench.textbook()});
  const Measured& generated = runs[1];
  require_same_misses(runs[0], generated);
  require_same_misses(runs[2], generated);
  return {cost_ratio("textbook / oracle-general", runs[3], runs[0], at_least(9)),
          cost_ratio("oracle-general / generated", runs[0], generated, at_most(1.5)),
          cost_ratio("csv / generated", runs[2], generated, at_most(2.5))};
}

Figures tuned(const Bench& bench) {
  return {against_peer(bench, "textbook / stampede", STAMPEDE_BENCH_TEXTBOOK, cluster(bench.sized(150s)),
                       at_least(12))};
}

Figures defences(const Bench& bench) {
  const Setup defended = cluster(bench.sized(100s))
                             .with({"clients.count=100", "clients.timeout=200ms",
                                    R"(clients.retry={ attempts = 3, backoff = "10ms" })",
                                    "clients.coalesce=true", "cache.ttl=10m", "cache.partitioner=twemproxy"});
  return {against_peer(bench, "textbook / stampede", STAMPEDE_BENCH_TEXTBOOK, defended, at_least(9))};
}

Figures ns3(const Bench& bench) {
  if (!is_built(STAMPEDE_BENCH_NS3, "ns3", "libns3-dev")) return {};
  return {
      against_peer(bench, "ns-3 / stampede", STAMPEDE_BENCH_NS3, cluster(bench.sized(100s)), std::nullopt)};
}

Figures tenfold(const Bench& bench) {
  const Words unsaturated{"cache.concurrency=4"};  // for the hottest node
  const Setup large = cluster(bench.sized(10s))
                          .with({"workload.1.rate=1000000", "workload.1.keys=10000000", "cache.nodes=160",
                                 "database.concurrency=2560"});
  const auto runs = bench.side_by_side(
      {bench.run(large.with(unsaturated)), bench.run(cluster(bench.sized(100s)).with(unsaturated))});
  return {cost_ratio("160 nodes / 16", runs[0], runs[1], at_most(2.2))};
}

/// The database all but stops, so the cache never fills and most requests wait.
Figures collapse(const Bench& bench) {
  const Setup healthy = cluster(bench.sized(130s));
  const auto runs = bench.side_by_side(
      {bench.run(healthy.with({"database.concurrency=1", "database.service=1s"})), bench.run(healthy)});
  const double waiting = runs[0].metrics.at("db_queue_max");
  const double extra_bytes = runs[0].peak_bytes - runs[1].peak_bytes;
  return {cost_ratio("collapsed / healthy", runs[0], runs[1], at_most(3)),
          {"memory a waiting request", extra_bytes / waiting, " B", at_most(64),
           fmt::format("{:.0f} MiB more / {:.1f} M waiting", mebibytes(extra_bytes), waiting / 1e6)}};
}

Figures partitioners(const Bench& bench) {
  const Words kinds{"ring", "modulo", "rendezvous", "jump", "maglev", "libmemcached", "redis-cluster"};
  std::vector<Bench::Contender> contenders;
  for (const std::string& kind : kinds)
    contenders.push_back(
        bench.run(cluster(bench.sized(60s)).with({"cache.nodes=1000", "cache.partitioner=" + kind})));
  const auto runs = bench.side_by_side(contenders);
  Figures figures;
  for (std::size_t index = 1; index < kinds.size(); ++index)
    figures.push_back(cost_ratio(kinds[index] + " / ring", runs[index], runs[0], at_most(2)));
  return figures;
}

/// They have no goals, and Google Benchmark prints its own table.
Figures parts(const Bench& bench) {
  if (!is_built(STAMPEDE_BENCH_PARTS, "parts", "libbenchmark-dev")) return {};
  const std::filesystem::path table = bench.file("parts.txt");
  run_child({STAMPEDE_BENCH_PARTS, fmt::format("--benchmark_min_time={}", to_seconds(bench.sized(100ms)))},
            table);
  fmt::print("{}\n", read_text_file(table));
  return {};
}

}  // namespace

std::vector<Case> speed_cases() {
  return {{"production", production},     {"pools", pools},   {"tuned", tuned},
          {"defences", defences},         {"ns3", ns3},       {"idle", idle_feature},
          {"tenfold", tenfold},           {"replay", replay}, {"collapse", collapse},
          {"partitioners", partitioners}, {"parts", parts}};
}

}  // namespace stampede
