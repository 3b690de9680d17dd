#include <fmt/core.h>

#include <cmath>

#include "results/judgement/measures.hpp"
#include "results/text/terminal.hpp"
#include "studies/run/experiment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

/// Each key is read once in 10 s, and a miss is filled at once.
constexpr std::string_view kEvenReads = R"(
duration = "100s"
workload = [{ name = "w", rate = 4000, keys = 40_000, zipf = 0 }]
cache = { nodes = 4, partitioner = "jump" }
database = { service = "100us" }
)";

RunResult stretch_run(const Settings& settings, Time from, Time until) {
  return Experiment(load_scenario(source_of(kEvenReads, settings)))
      .run({.with_control = false, .from = from, .until = until});
}

/// Returns the mean of exp(-t / 10 s) over the 2 s from this time on.
double unread_after(double seconds) { return 5 * (std::exp(-seconds / 10) - std::exp(-(seconds + 2) / 10)); }

TEST_CASE("A stretch lacks the keys that have not been read since they were lost", "[theory]") {
  const auto [settings, misses] = GENERATE(table<Settings, double>({
      {{"event=[{ at = '40s', action = 'flush' }]"}, unread_after(10)},
      {{"event=[{ at = '40s', action = 'flush', share = 0.3 }]"}, 0.3 * unread_after(10)},
      {{"event=[{ at = '40s', action = 'join', nodes = 1 }]"}, 0.2 * unread_after(10)},
      {{"event=[{ at = '10s', action = 'restart', nodes = 1, downtime = '30s' }]"}, 0.25 * unread_after(10)},
      {{"event=[{ at = '10s', action = 'restart', nodes = 1, downtime = '30s', keep_data = true }]"}, 0},
      {{"event=[{ at = '30s', action = 'crash', nodes = 1 }]", "cache.replicas.count=1",
        "cache.failover={ detection = '1s' }"},
       0},
      // The keys come back to the nodes that they left.
      {{"event=[{ at = '10s', action = 'join', nodes = 2 }, { at = '49s', action = 'leave', nodes = 2 }]"},
       0},
      {{"event=[{ at = '40s', action = 'join', nodes = 1, rebalance = 'migrate' }]"}, 0},
      {{"start=cold"}, unread_after(50)},
      // A tenth of the reads over 20 s are as many as come in 2 s.
      {{"event=[{ at = '30s', action = 'flush' }, { at = '30s', action = 'throttle', share = 0.1, duration = "
        "'20s' }]"},
       unread_after(2)},
      {{"event=[{ at = '30s', action = 'flush' }]", "workload.1.rate=[['30s', 0], ['50s', 4000]]",
        "start=cold"},
       unread_after(10)},
  }));
  CAPTURE(settings);
  CHECK(1 - metric(stretch_run(settings, 50s, 52s), "hit_ratio") == near(misses, misses > 0 ? 0.015 : 0));
}

TEST_CASE("Keys that were filled together before a stretch expire together in it", "[theory]") {
  // 400 keys are each read ten times a second, so all are filled within a second of the flush.
  const RunResult part = stretch_run(
      {"workload.1.keys=400", "cache.ttl=20s", "event=[{ at = '10s', action = 'flush' }]"}, 45s, 55s);
  CHECK(sum_over(part.run, {0, 5}).misses() == 0);
  CHECK(sum_over(part.run, {5, 7}).misses() == near(400, 5));
}

TEST_CASE("A stretch takes up a migration where it would be by then", "[theory]") {
  // A fifth of the items move to the new node, which takes from 10 s to 90 s. A large cache lists none of
  // them.
  const int size = GENERATE(1, 100);
  const std::string partitioner = GENERATE("jump", "redis-cluster");
  CAPTURE(size, partitioner);
  const RunResult part =
      stretch_run({fmt::format("workload.1.keys={}", 40'000 * size), "cache.partitioner=" + partitioner,
                   fmt::format("event=[{{ at = '10s', action = 'join', nodes = 1, rebalance = {{ kind = "
                               "'migrate', rate = {} }} }}]",
                               100 * size)},
                  80s, 100s);
  CHECK(metric(part, "hit_ratio") == near(1, 0.001));
  CHECK(to_seconds(part.clock(part.run.events.at(0).end).value_or(Time{})) == near(90, 1.5));
}

TEST_CASE("A stretch has the hit ratio of the same time of the whole run", "[release]") {
  const Settings event = GENERATE(
      Settings{"event=[{ at = '5s', action = 'replace', nodes = 'all', every = '12s' }]", "cache.ttl=30s"},
      Settings{"event=[{ at = '5s', action = 'join', nodes = 4, every = '12s' }]",
               "cache.partitioner=modulo"},
      Settings{"event=[{ at = '40s', action = 'join', nodes = 2, rebalance = { kind = 'ramp', duration = "
               "'20s' } }]"},
      Settings{"event=[{ at = '40s', action = 'join', nodes = 2, rebalance = 'fallback' }]"},
      Settings{"event=[{ at = '30s', action = 'restart', nodes = 2, downtime = '1m' }]",
               "cache.gutter={ nodes = 1 }"},
      Settings{"event=[{ at = '40s', action = 'crash', nodes = 1, mode = 'hang' }]",
               "clients={ cache_timeout = '50ms', count = 5, ejection = {} }", "cache.partitioner=modulo"},
      Settings{"event=[{ at = '30s', action = 'restart', nodes = 'all', every = '6s', downtime = '3s' }]",
               "cache.copies=2"},
      Settings{"event=[{ at = '45s', action = 'set', values = { 'cache.ttl' = '1h' } }]", "cache.ttl=2s"},
      Settings{"workload=[{ rate = 9000, keys = 900_000, zipf = 0.8 }, { rate = 30_000, keys = 1e8, zipf = "
               "0, from = '30s', until = '45s' }]"});
  const int capacity = GENERATE(10'000, 60'000);
  Settings settings{"duration=56s",
                    "workload.1.rate=9000",
                    "workload.1.keys=900_000",
                    "workload.1.zipf=0.8",
                    "workload.1.mix={ read = 0.97, write = 0.03 }",
                    fmt::format("cache.capacity={}", capacity)};
  settings.insert(settings.end(), event.begin(), event.end());
  CAPTURE(settings);
  const RunResult whole = stretch_run(settings, 0s, kNever);
  const RunResult part = stretch_run(settings, 50s, 56s);
  for (const std::size_t first : {0, 3}) {
    CHECK(hit_ratio(sum_over(part.run, {first, first + 3})).value_or(0) ==
          near(hit_ratio(sum_over(whole.run, {50 + first, 53 + first})).value_or(1), 0.015));
  }
}

TEST_CASE("A stretch serves the values that went stale before it", "[theory]") {
  // Each key is read once in 2 s and written once in 20 s, so 10 in 11 are cached. One that is written in the
  // 20 s that it is away comes back stale, and stays so until it is written again.
  const auto [event, away] = GENERATE(table<std::string, double>(
      {{"event=[{ at = '10s', action = 'join', nodes = 4 }, { at = '30s', action = 'leave', nodes = 4 }]",
        0.5},
       {"event=[{ at = '10s', action = 'restart', nodes = 1, downtime = '20s', keep_data = true }]", 0.25}}));
  const int from = GENERATE(30, 50);
  CAPTURE(event, from);
  const RunResult part =
      stretch_run({event, "workload.1.rate=22_000", "workload.1.mix={ read = 0.909, write = 0.091 }"},
                  from * 1s, from * 1s + 2s);
  const double stale = away * 10 / 11 * (1 - std::exp(-1)) * std::exp(-(from + 1 - 30) / 20.0);
  CHECK(metric(part, "stale_reads") / metric(part, "reads") == within(0.06, stale));
}

TEST_CASE("A stretch finds local caches as their clients' ages and others' writes have left them",
          "[theory]") {
  const std::string clients = "clients={ count = 2, local_cache = { capacity = 100_000, ttl = 'never' } }";
  // Each client reads a key once in 20 s, and has had 10 s to do so.
  const RunResult young = stretch_run(
      {"cache=unset", clients,
       "event=[{ at = '40s', action = 'restart', tier = 'clients', nodes = 'all', downtime = '1ms' }]"},
      50s, 52s);
  CHECK(1 - metric(young, "hit_ratio") == near(std::exp(-11.0 / 20), 0.02));
  // A value is as old as it has left to live, and the other clients write its key once in 10 s.
  const RunResult old =
      stretch_run({"cache=unset", "clients={ count = 50, local_cache = { capacity = 100, ttl = '10s' } }",
                   "workload=[{ rate = 5010, keys = 100, zipf = 0, mix = { read = 0.998, write = 0.002 } }]"},
                  50s, 51s);
  CHECK(metric(old, "stale_reads") / metric(old, "hits") == near(std::exp(-1), 0.04));
}

TEST_CASE("A stretch that is only refilling ends when it is asked to") {
  const RunResult part =
      Experiment(load_scenario(source_of(kEvenReads, {"event=[{ at = '40s', action = 'flush' }]"})))
          .run({.from = 45s, .until = 55s});
  CHECK(part.analysis.verdict == Verdict::recovering);
  CHECK(part.analysis.followed_until == 10s);
}

TEST_CASE("A stretch may start before a gated event that waits for another") {
  CHECK_NOTHROW(stretch_run({"event=[{ name = 'first', at = '60s', action = 'flush' }, { after = 'first', "
                             "action = 'flush', when.latency_p99_ms = '< 9' }]"},
                            50s, 51s));
}

TEST_CASE("A stretch keeps the scenario's times, and starts before a backlog") {
  const RunResult part = stretch_run({"database={ concurrency = 10, service = '10ms' }",
                                      "clients.timeout=100ms", "event=[{ at = '40s', action = 'flush' }]"},
                                     45s, 50s);
  CHECK(part.model.origin == 40s);
  CHECK(part.analysis.verdict == Verdict::metastable);
  CHECK(metric(part, "requests") == near(5 * 4000, 500));
  CHECK_THAT(part.warnings.back(), says("began at 40 s"));
  CHECK_THAT(describe_run(part), says("from 40 s"));
}

TEST_CASE("A stretch that is empty, or whose start cannot be known, is refused") {
  CHECK_THROWS_WITH(stretch_run({}, 100s, kNever), says("--from") && says("not before the end"));
  CHECK_THROWS_WITH(stretch_run({"workload.1.mix={ reserve = 1 }", "workload.1.stock=5"}, 5s, 9s),
                    says("stock"));
  CHECK_THROWS_WITH(stretch_run({"duration=24h", "cache=unset", "database.service=1s"}, 20h, 20h + 9s),
                    says("backlog since 0s"));
}

}  // namespace
}  // namespace stampede
