#include <fmt/format.h>

#include <array>
#include <cmath>

#include "models/fluid/fluid_recorder.hpp"
#include "models/fluid/fluid_run.hpp"
#include "sim/random.hpp"
#include "studies/run/experiment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// The database serves 4,000 queries a second, and the misses of the warm cache take about half of that.
constexpr std::string_view kBusyCluster = R"(
duration = "20s"
workload = [{ rate = 8000, keys = 100_000, zipf = 0.95 }]
clients = { timeout = "300ms" }
cache = { nodes = 6, capacity = 3000 }
database = { concurrency = 40, service = { kind = "exponential", mean = "10ms" } }
)";

RunResult estimate_busy(const Settings& settings, double speed = 1) {
  return Experiment(load_scenario(source_of(kBusyCluster, settings))).flow({}, speed);
}

bool collapses(const Summary& summary) { return is_collapse(std::get<Verdict>(summary["verdict"])); }

/// Returns one incident at 5 s, under some of the defences and settings that the estimate models.
Settings random_incident(Random random) {
  const auto pick = [&](std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[random.below(choices.size())]);
  };
  return {
      fmt::format("seed={}", random.below(1000)),
      fmt::format("database.concurrency={}", 24 + random.below(20)),
      fmt::format("event=[{{ at = '5s', {} }}]",
                  pick({"action = 'flush'", "action = 'flush', nodes = 2", "action = 'crash', nodes = 1",
                        "action = 'join', nodes = 2", "action = 'replace', nodes = 'all', every = '1s'",
                        "action = 'restart', nodes = 2, downtime = '4s'",
                        "action = 'restart', tier = 'database', nodes = 'all', downtime = '3s'",
                        "action = 'slow', tier = 'database', nodes = 'all', factor = 3, duration = '3s'"})),
      pick({"cache.partitioner=ring", "cache.partitioner=modulo", "cache.gutter={ nodes = 1 }",
            "cache.leases=true"}),
      pick({"clients.timeout=1s", "clients.retry={ attempts = 3 }", "clients.late_fill=true",
            "clients.count=50"}),
      pick({"database.queue=lifo", "database.queue_limit=200", "database.cancel=true", "database.nodes=1",
            "workload.1.mix={ read = 0.97, write = 0.03 }", "cache.ttl=60s"})};
}

}  // namespace

TEST_CASE("estimate: a full queue turns away what the database cannot serve", "[theory]") {
  const RunResult limited = estimate_busy({"cache=unset", "database.queue_limit=100"});
  CHECK(metric(limited, "failed_ratio") == near(0.5, 0.002));
}

TEST_CASE("estimate: with no queue, the losses are those of Erlang's formula", "[theory]") {
  // B(10 servers, 8 erlangs) is 0.1217.
  const RunResult lossy = estimate_busy(
      {"cache=unset", "workload.1.rate=800", "database.concurrency=10", "database.queue_limit=0"});
  CHECK(metric(lossy, "failed_ratio") == near(0.1217, 0.001));
}

TEST_CASE("estimate: a timeout cuts off the tail of the service time, once for each attempt", "[theory]") {
  const Settings idle{"cache=unset", "workload.1.rate=1000", "clients.network=0s", "clients.timeout=20ms"};
  CHECK(metric(estimate_busy(idle), "failed_ratio") == near(std::exp(-2), 0.001));
  Settings retried = idle;
  retried.emplace_back("clients.retry={ attempts = 2 }");
  CHECK(metric(estimate_busy(retried), "failed_ratio") == near(std::exp(-4), 0.001));
}

TEST_CASE("estimate: a queue whose calls leave at their timeout still answers a few in time", "[theory]") {
  // The database serves 4,000 of 5,000 queries a second. Each begins with an exponential time left, whose
  // mean is 1 / (5,000 - 4,000) s, and its service of 10 ms on average fits in that once in 11 times.
  const RunResult cancelling = estimate_busy(
      {"cache=unset", "workload.1.rate=5000", "clients.network=0s", "database.cancel=true", "warmup=5s"});
  CHECK(metric(cancelling, "failed_ratio") == near(1 - 0.8 / 11, 0.005));
}

TEST_CASE("estimate: a retry goes back to the shard that is down", "[theory]") {
  const RunResult outage =
      estimate_busy({"cache=unset", "workload.1.zipf=0", "database.nodes=4", "database.partitioner=modulo",
                     "clients.retry={ attempts = 3 }", "warmup=5s",
                     "event=[{ at = '1s', action = 'crash', tier = 'database', nodes = 1 }]"});
  CHECK(metric(outage, "failed_ratio") == near(0.25, 0.005));
}

TEST_CASE("estimate: a closed loop slows down to what the database can serve", "[theory]") {
  const RunResult loop =
      estimate_busy({"cache=unset", "clients.timeout=unset", "workload.1.rate=unset", "warmup=5s",
                     "workload.1.arrivals={ kind = 'closed', users = 1000, think = '10ms' }"});
  CHECK(metric(loop, "requests") == near(4000 * 15, 100));
}

TEST_CASE("estimate: clients that eject a node stop waiting for it, and rehash its keys", "[release]") {
  const std::string ejection =
      GENERATE("{ failures = 2 }", "{ rehash = false, probe = true, retry_after = '4s' }",
               "{ shared = true, retry_after = '2s' }");
  const std::string mode = GENERATE("hang", "refuse");
  CAPTURE(ejection, mode);
  const Settings settings{
      "clients.ejection=" + ejection,
      "clients.count=10",
      "clients.cache_timeout=100ms",
      "cache.partitioner=modulo",
      "database.concurrency=100",
      "event=[{ at = '3s', action = 'restart', nodes = 1, downtime = '9s', mode = '" + mode + "' }]"};
  const RunResult simulated = run(kBusyCluster, settings);
  CHECK(metric(estimate_busy(settings), "excess_db_queries") ==
        Approx(metric(simulated, "excess_db_queries")).epsilon(0.15));
}

TEST_CASE("estimate: a client's own cache asks once for each TTL", "[theory]") {
  // Each of 100 clients reads the key 80 times a second, and so asks once in 1/80 s + 10 ms + 5 s.
  const RunResult local = estimate_busy(
      {"cache=unset", "workload.1.keys=1", "clients.coalesce=true", "clients.local_cache={ ttl = '5s' }"});
  CHECK(metric(local, "db_queries") == Approx(20 * 100 / 5.0225).epsilon(0.05));
}

TEST_CASE("estimate: local caches in front of the tier agree with the simulation", "[release]") {
  const Settings settings{"clients.count=20", "clients.local_cache={ capacity = 300, ttl = '2s' }",
                          "cache.service=200us"};
  const RunResult simulated = run(kBusyCluster, settings);
  CHECK(metric(estimate_busy(settings), "hit_ratio") == near(metric(simulated, "hit_ratio"), 0.01));
  CHECK(metric(estimate_busy(settings), "cache_utilization_max") ==
        Approx(metric(simulated, "cache_utilization_max")).epsilon(0.15));
}

TEST_CASE("estimate: a migration's copies load its nodes", "[theory]") {
  // The new node writes 2,000 items a second of 250 us each, and has hardly any traffic at first.
  const RunResult moving = estimate_busy(
      {"workload.1.rate=10", "cache.service=250us", "cache.capacity=10_000",
       "event=[{ at = '5s', action = 'join', nodes = 1, rebalance = { kind = 'migrate', rate = 2000 } }]"});
  CHECK(moving.run.windows[6].tiers[Tier::cache].utilization == near(0.5, 0.01));
}

TEST_CASE("estimate: keys that come back to a node find their items", "[release]") {
  const Settings roll{"duration=100s",
                      "cache.partitioner=modulo",
                      "cache.capacity=unset",
                      "cache.nodes=2",
                      "workload.1.zipf=0",
                      "workload.1.keys=20_000",
                      "database.concurrency=1000",
                      "event=[{ at = '5s', action = 'join', nodes = 6, every = '15s' }]"};
  CHECK(metric(estimate_busy(roll), "excess_db_queries") ==
        Approx(metric(run(kBusyCluster, roll), "excess_db_queries")).epsilon(0.02));
}

TEST_CASE(
    "estimate: over random incidents the fluid model agrees with the simulator, away from the tipping point",
    "[release]") {
  constexpr int kIncidents = 45;
  int collapsed = 0;
  int in_doubt = 0;
  int imprecise = 0;
  for (int seed = 0; seed < kIncidents; ++seed) {
    Settings settings = random_incident(Random(seed));
    if (seed % 2 == 0) settings.resize(3);  // With all the defences, hardly any incident would collapse.
    CAPTURE(settings);
    const RunResult fluid = estimate_busy(settings);
    const double speed = collapses(fluid.summary) ? 1 + kTippingMargin : 1 - kTippingMargin;
    if (collapses(estimate_busy(settings, speed).summary) != collapses(fluid.summary)) {
      ++in_doubt;
      continue;
    }
    const RunResult simulated = run(kBusyCluster, settings);
    collapsed += collapses(simulated.summary) ? 1 : 0;
    CHECK(collapses(fluid.summary) == collapses(simulated.summary));
    const auto error_in = [&](std::string_view name) {
      return std::abs(metric(fluid, name) - metric(simulated, name));
    };
    const double error = std::max(error_in("hit_ratio"), error_in("failed_ratio"));
    CHECK(error <= 0.08);
    imprecise += error > 0.03 ? 1 : 0;
  }
  CHECK(collapsed >= 3);
  CHECK(imprecise <= kIncidents / 10);
  CHECK(in_doubt <= kIncidents / 3);
}

}  // namespace stampede
