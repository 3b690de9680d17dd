// What a large cluster or a long run takes.

#include <fmt/core.h>

#include <chrono>

#include "base/table/table_reader.hpp"
#include "tests/bench/goals/cases.hpp"
#include "tests/bench/goals/cluster.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

/// Twelve Redis shards with 400 million keys and nearly a million requests a second. One of them restarts.
constexpr const char* kProductionCluster = R"(
[[workload]]
name = "hot"
rate = 925_000
keys = 100_000_000
zipf = 0.8
size = { kind = "quantiles", min = "200B", p50 = "400B", p90 = "1.5kB", p99 = "12kB", max = "40kB" }
mix = { read = 0.9375, write = 0.0625 }
[[workload]]
name = "tail"
rate = 35_000
keys = 300_000_000
zipf = 0.3
size = { kind = "quantiles", min = "200B", p50 = "400B", p90 = "1.5kB", p99 = "12kB", max = "40kB" }
mix = { read = 0.9375, write = 0.0625 }
[clients]
count = 600
timeout = "500ms"
network = "250us"
write_policy = "update"
[cache]
nodes = 12
zones = ["a", "b", "c"]
partitioner = "redis-cluster"
capacity = "19.5GB"
service = "5us"
ttl = "24h"
[database]
concurrency = 200
service = { kind = "exponential", mean = "2ms" }
replicas = { count = 2, lag = "20ms" }
zones = ["a", "b", "c"]
[[event]]
action = "restart"
nodes = ["cache-3"]
keep_data = true
)";

Figures full_size(const Bench& bench) {
  const Setup setup{
      kProductionCluster,
      {"duration=" + format_duration(bench.sized(30s)), "event.1.at=" + format_duration(bench.sized(10s)),
       "event.1.downtime=" + format_duration(bench.sized(15s))}};
  const Measured run = bench.run(setup, {"--no-control"})();
  return {{"memory", run.peak_bytes / 1e9, " GB", at_most(0.5)},
          cost_ratio("textbook / stampede", bench.textbook()(), run, at_least(4))};
}

/// Returns the items that are cached in a run with one window.
double items_cached(const std::filesystem::path& results) {
  TableReader nodes(results / "nodes.csv", {"items"});
  const TableColumn tier = nodes.column("tier");
  const TableColumn items = nodes.column("items");
  double total = 0;
  while (nodes.next_row()) {
    if (nodes.text(tier) == "cache") total += nodes.number(items);
  }
  return total;
}

/// Nearly all the time of these runs is the warm start. Under FIFO it lists every item, as it cannot be lazy.
/// There all the keys fit, so that it need not replay any traffic.
Figures huge(const Bench& bench) {
  const Setup setup = cluster(1s).with({"start=warm", "cache.nodes=1000",
                                        fmt::format("workload.1.keys={}", bench.sized(1'000'000'000)),
                                        fmt::format("cache.capacity={}", bench.sized(100'000))});
  const Measured lazy = bench.run(setup)();
  const Measured listed =
      bench.run(setup.with({"cache.eviction=fifo", fmt::format("cache.capacity={}", bench.sized(200'000)),
                            fmt::format("workload.1.keys={}", bench.sized(100'000'000))}))();
  const double items = items_cached(bench.results());
  return {{"memory a listed item", listed.peak_bytes / items, " B", at_most(48),
           fmt::format("{:.0f} MiB / {:.1f} M items", mebibytes(listed.peak_bytes), items / 1e6)},
          cpu_ratio("lazy warm start / listed", lazy, listed, at_most(0.1))};
}

/// Both runs have as many rows of results. The goal is the same memory, with 5% for the allocator's whims.
Figures long_run(const Bench& bench) {
  const auto lasting = [&](Duration duration) {
    return bench.run(cluster(duration).with({"window=" + format_duration(duration / 20)}));
  };
  const auto runs = bench.side_by_side({lasting(bench.sized(200s)), lasting(bench.sized(20s))});
  return {{"memory, ten times as long", runs[0].peak_bytes / runs[1].peak_bytes, "x", at_most(1.05),
           fmt::format("{:.1f} / {:.1f} MiB", mebibytes(runs[0].peak_bytes), mebibytes(runs[1].peak_bytes))}};
}

/// The keys and the length of the run all grow with the number of nodes.
Figures rolls(const Bench& bench) {
  const auto through = [&](std::int64_t nodes) {
    return cluster(nodes * 100ms + 5s)
        .with(
            {"start=warm", "window=5s", fmt::format("cache.nodes={}", nodes),
             fmt::format("workload.1.keys={}", 1000 * nodes), "cache.capacity=500", "workload.1.rate=5000",
             R"(event=[{ at = "1s", action = "restart", nodes = "all", downtime = "50ms", eject_after = "0s", every = "100ms" }])"});
  };
  const Setup many = through(bench.sized(1000));
  const Setup few = through(bench.sized(100));
  const auto runs =
      bench.side_by_side({bench.run(many), bench.run(few), bench.estimate(many), bench.estimate(few)});
  return {cpu_ratio("run, 1,000 nodes / 100", runs[0], runs[1], at_most(15)),
          cpu_ratio("estimate, 1,000 nodes / 100", runs[2], runs[3], at_most(15))};
}

}  // namespace

std::vector<Case> size_cases() {
  return {{"full", full_size}, {"huge", huge}, {"long", long_run}, {"rolls", rolls}};
}

}  // namespace stampede
