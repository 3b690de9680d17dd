#include "studies/run/self_test.hpp"

#include <fmt/core.h>

#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// With a budget of 100,000 lookups, about a minute of this day can be simulated.
constexpr std::string_view kQuietDay = R"(
duration = "24h"
window = "1m"
workload = [{ rate = 2000, keys = 1000 }]
cache = { nodes = 2, capacity = 400 }
expect = { failed_ratio = "< 0.1%" }
)";

RunResult tested(const Settings& settings, double budget = 1e5) {
  return tested_estimate(Experiment(load_scenario(source_of(kQuietDay, settings))), {}, budget);
}

TEST_CASE("an estimate approves what is fine, and says how much it simulated") {
  const RunResult fine = tested({"expect.latency_p99_ms='< 100'"});
  CHECK(fine.analysis.verdict == Verdict::healthy);
  CHECK(fine.meets_expectations());
  CHECK(metric(fine, "simulated_s") == near(50, 2));
  CHECK_FALSE(tested({"expect.latency_p99_ms='< 1'"}).meets_expectations());
  CHECK(metric(tested({"duration=30s"}), "simulated_s") == 30);
}

TEST_CASE("an estimate finds the failures that the fluid model cannot see", "[theory]") {
  // Two exponential hops of 1 ms take more than 5 ms with a chance of 6 / e^5.
  const RunResult tail =
      tested({"clients={ cache_timeout = '5ms', on_cache_error = 'fail', network = { kind = 'exponential', "
              "mean = '1ms' } }"});
  CHECK(metric(tail, "failed_ratio") == near(6 * std::exp(-5), 0.004));
  CHECK(tail.analysis.verdict == Verdict::overloaded);
  CHECK_THAT(tail.warnings.back(), says("run --from"));
}

TEST_CASE("an estimate does not approve an event whose gate opens only in the fluid model") {
  // Each expiry sends 100 reads to 10 connections, which takes them 250 ms on average, and the fluid model
  // has no such herd.
  CHECK(tested({"workload=[{ rate = 2000, keys = 1, database.service = '50ms' }]", "cache.ttl=1s",
                "database.concurrency=10",
                "event=[{ at = '10s', action = 'set', values.'clients.timeout' = '9s', when.latency_mean_ms "
                "= '< 5' }]"},
               4e5)
            .unfinished());
}

TEST_CASE("an estimate tries the expiry of the hottest key, however rare it is") {
  // 2,000 reads a second pile up behind a query of 200 ms, on 32 connections, and then nobody waits for any.
  const Settings herd{
      "workload=[{ rate = 2000, keys = 1, database.service = '200ms' }, { rate = 500, keys = 9, cache = "
      "false }]",
      "clients.timeout=1s", "database.concurrency=32", "cache.ttl=1h"};
  CHECK(tested(herd).analysis.verdict > Verdict::healthy);
  CHECK(metric(tested(herd), "failed") > 24 * 100);
}

TEST_CASE("an estimate sees the backlog that the batches of a deploy build up between them", "[release]") {
  // Each second one new client sends 100 queries or more before its first is answered, and the database
  // serves 100.
  const std::string event =
      "event=[{ at = '20s', action = 'restart', tier = 'clients', nodes = 'all', every = '1s', downtime = "
      "'1s' }]";
  const RunResult deploy =
      tested({"duration=10m", "cache=unset", "workload=[{ rate = 20_000, keys = 1 }]",
              "clients={ count = 40, timeout = '1s', local_cache = { capacity = 9, ttl = 'never' } }",
              "database={ concurrency = 20, service = '200ms' }", event},
             1e6);
  CHECK(is_collapse(deploy.analysis.verdict));
}

TEST_CASE("an estimate finds the stale reads after a rollback") {
  const RunResult rollback =
      tested({"cache.capacity=unset",
              "workload=[{ rate = 2000, keys = 100_000, zipf = 0, mix = { read = 0.9, write = 0.1 } }]",
              "event=[{ at = '1h', action = 'join', nodes = 2 }, { at = '2h', action = 'leave', nodes = 2 }]",
              "expect.stale_reads='< 1000'"});
  CHECK_FALSE(rollback.meets_expectations());
}

TEST_CASE("an estimate counts a short outage once, and a batch of a roll for each") {
  // For 5 s, a database that is down fails the misses, which are about a fifth of the reads.
  const RunResult outage =
      tested({"event=[{ at = '7h', action = 'restart', tier = 'database', nodes = 1, downtime = '5s' }]"});
  CHECK(outage.analysis.verdict == Verdict::recovered);
  CHECK(metric(outage, "failed") == Approx(5 * 2000 * (1 - metric(outage, "hit_ratio"))).epsilon(0.15));
  // Each batch slows one node so much that a read with several keys there is too late.
  const auto failed = [](int nodes) {
    return metric(tested({"workload.1.rate=40", "workload.1.keys_per_read=50", "cache.nodes=8",
                          "clients.timeout=10ms", "clients.cache_timeout=1s", "cache.capacity=unset",
                          fmt::format("event=[{{ at = '1h', action = 'slow', factor = 200, duration = '5s', "
                                      "nodes = {}, every = '1h' }}]",
                                      nodes)}),
                  "failed");
  };
  CHECK(failed(8) > 4 * failed(1));
}

TEST_CASE("an estimate refuses a feature that the fluid model lacks, unless it can simulate the whole run") {
  CHECK_THROWS_WITH(tested({"database.row_lock=true"}),
                    says("lacks database.row_lock") && says("run --from"));
  CHECK_THROWS_WITH(tested({"cache.eviction=fifo"}), says("lacks cache.eviction"));
  CHECK(metric(tested({"database.row_lock=true", "duration=20s"}), "simulated_s") == 20);
}

TEST_CASE("compare --estimate simulates its answer, and --require all every option") {
  const Scratch scratch;
  scratch.write("s.toml", kQuietDay);
  std::vector<std::string> words{"compare",
                                 "s.toml",
                                 "--estimate",
                                 "--set",
                                 "duration=10s",
                                 "--set",
                                 "window=1s",
                                 "--set",
                                 "clients.timeout=1s",
                                 "--set",
                                 "database.service=50ms",
                                 "--vary",
                                 "database.concurrency=1,64"};
  const Finished any = program(scratch.path(), words);
  CHECK(any.status == 0);
  CHECK_THAT(any.out, says("Only estimated, and so not approved: database.concurrency=1."));
  words.insert(words.end(), {"--require", "all"});
  const Finished all = program(scratch.path(), words);
  CHECK(all.status == 3);
  CHECK_THAT(all.out, !says("nly estimated"));
}

}  // namespace
}  // namespace stampede
