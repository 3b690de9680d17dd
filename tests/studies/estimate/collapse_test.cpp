#include <fmt/format.h>

#include <array>
#include <cmath>

#include "models/fluid/fluid_recorder.hpp"
#include "sim/random.hpp"
#include "studies/estimate/estimate.hpp"
#include "studies/run/estimated_ending.hpp"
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

Estimate estimate_busy(const Settings& settings) {
  return estimate(Experiment(load_scenario(source_of(kBusyCluster, settings))));
}

double figure(const Estimate& estimate, std::string_view name) {
  return estimate.summary.number(name).value_or(NAN);
}

bool collapses(const Summary& summary) { return is_collapse(std::get<Verdict>(summary["verdict"])); }

bool has_note(const Estimate& estimate, std::string_view text) {
  return std::ranges::any_of(estimate.notes,
                             [&](const std::string& note) { return note.find(text) != std::string::npos; });
}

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
  const Estimate limited = estimate_busy({"cache=unset", "database.queue_limit=100"});
  CHECK(figure(limited, "failed_ratio") == near(0.5, 0.002));
}

TEST_CASE("estimate: with no queue, the losses are those of Erlang's formula", "[theory]") {
  // B(10 servers, 8 erlangs) is 0.1217.
  const Estimate lossy = estimate_busy(
      {"cache=unset", "workload.1.rate=800", "database.concurrency=10", "database.queue_limit=0"});
  CHECK(figure(lossy, "failed_ratio") == near(0.1217, 0.001));
}

TEST_CASE("estimate: a timeout cuts off the tail of the service time, once for each attempt", "[theory]") {
  const Settings idle{"cache=unset", "workload.1.rate=1000", "clients.network=0s", "clients.timeout=20ms"};
  CHECK(figure(estimate_busy(idle), "failed_ratio") == near(std::exp(-2), 0.001));
  Settings retried = idle;
  retried.emplace_back("clients.retry={ attempts = 2 }");
  CHECK(figure(estimate_busy(retried), "failed_ratio") == near(std::exp(-4), 0.001));
}

TEST_CASE("estimate: a queue whose calls leave at their timeout still answers a few in time", "[theory]") {
  // The database serves 4,000 of 5,000 queries a second. Each begins with an exponential time left, whose
  // mean is 1 / (5,000 - 4,000) s, and its service of 10 ms on average fits in that once in 11 times.
  const Estimate cancelling = estimate_busy(
      {"cache=unset", "workload.1.rate=5000", "clients.network=0s", "database.cancel=true", "warmup=5s"});
  CHECK(figure(cancelling, "failed_ratio") == near(1 - 0.8 / 11, 0.005));
}

TEST_CASE("estimate: a retry goes back to the shard that is down", "[theory]") {
  const Estimate outage =
      estimate_busy({"cache=unset", "workload.1.zipf=0", "database.nodes=4", "database.partitioner=modulo",
                     "clients.retry={ attempts = 3 }", "warmup=5s",
                     "event=[{ at = '1s', action = 'crash', tier = 'database', nodes = 1 }]"});
  CHECK(figure(outage, "failed_ratio") == near(0.25, 0.005));
}

TEST_CASE("estimate: a closed loop slows down to what the database can serve", "[theory]") {
  const Estimate loop =
      estimate_busy({"cache=unset", "clients.timeout=unset", "workload.1.rate=unset", "warmup=5s",
                     "workload.1.arrivals={ kind = 'closed', users = 1000, think = '10ms' }"});
  CHECK(figure(loop, "requests") == near(4000 * 15, 100));
}

TEST_CASE("estimate: it says when the cluster is near its tipping point, or too small", "[release]") {
  const std::string flush = "event=[{ at = '5s', action = 'flush' }]";
  const Estimate ample = estimate_busy({flush, "database.concurrency=100"});
  CHECK((!collapses(ample.summary) && ample.notes.empty()));
  const Estimate starved = estimate_busy({flush, "database.concurrency=30"});
  CHECK((collapses(starved.summary) && starved.notes.empty()));
  int edge = 30;
  while (collapses(estimate_busy({flush, fmt::format("database.concurrency={}", edge)}).summary)) edge += 3;
  CHECK(has_note(estimate_busy({flush, fmt::format("database.concurrency={}", edge)}), "tipping point"));
  CHECK(has_note(estimate_busy({flush, "workload.1.rate=400", "database.concurrency=2"}), "too small"));
}

TEST_CASE("estimate: it names an omission only where that has an effect") {
  CHECK(has_note(estimate_busy({"clients.ejection={ failures = 2 }"}), "clients.ejection"));
  CHECK_FALSE(has_note(estimate_busy({"clients.ejection={ failures = 'never' }"}), "clients.ejection"));
  Settings written{"workload.1.zipf=1.2", "workload.1.mix={ read = 0.8, write = 0.2 }"};
  CHECK_FALSE(has_note(estimate_busy(written), "bursts"));
  written.emplace_back("database.service=5ms");
  CHECK(has_note(estimate_busy(written), "bursts"));
}

TEST_CASE("estimate: it continues a recorded run as the simulator would, or declines to", "[release]") {
  const auto endings = [](Settings settings) {
    settings.insert(settings.end(), {"duration=10s", "event=[{ at = '7s', action = 'flush' }]"});
    const Experiment experiment(load_scenario(source_of(kBusyCluster, settings)));
    const RunResult result = experiment.run();
    return std::pair(
        Ending(result.analysis),
        estimate_ending(experiment, {result.run.steps, std::chrono::seconds(7)}, &result.control->steps));
  };
  const auto [simulated, fluid] = endings({"database.concurrency=100"});
  REQUIRE(fluid);
  CHECK((fluid->verdict == Verdict::recovering && simulated.verdict == Verdict::recovering));
  CHECK(to_seconds(fluid->outlook.impaired_until) == near(to_seconds(simulated.outlook.impaired_until), 2));
  CHECK_FALSE(endings({"database.concurrency=30"}).second);
  CHECK_FALSE(endings({"database.concurrency=100", "clients.breaker={}"}).second);
}

TEST_CASE("estimate: over random incidents it agrees with the simulator, or says that it may not",
          "[release]") {
  constexpr int kIncidents = 45;
  int collapsed = 0;
  int in_doubt = 0;
  int imprecise = 0;
  for (int seed = 0; seed < kIncidents; ++seed) {
    Settings settings = random_incident(Random(seed));
    if (seed % 2 == 0) settings.resize(3);  // With all the defences, hardly any incident would collapse.
    CAPTURE(settings);
    const Estimate fluid = estimate_busy(settings);
    if (has_note(fluid, "tipping point")) {
      ++in_doubt;
      continue;
    }
    const RunResult simulated = run(kBusyCluster, settings);
    collapsed += collapses(simulated.summary) ? 1 : 0;
    CHECK(collapses(fluid.summary) == collapses(simulated.summary));
    const auto error_in = [&](std::string_view name) {
      return std::abs(figure(fluid, name) - metric(simulated, name));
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
