#include "tests/models/measures.hpp"

namespace stampede {

namespace {

/// Every read is a hit that takes no time.
constexpr std::string_view kOnlyHits = R"(
  duration = "20s"
  workload = [{ rate = 600, keys = 3000, zipf = 0 }]
  clients = { count = 1, network = "0s" }
  cache = { nodes = 3, service = "0s" }
  database = { concurrency = 1000, service = "1us" }
)";

TEST_CASE("Workers are an M/M/c queue") {
  // Erlang's C formula for 8 servers at a load of 6: a request waits with the chance 0.357, for 5
  // ms on average.
  const RunResult result =
      run(kOnlyHits, {"duration=400s", "clients.workers=8", "clients.work={ mean = '10ms' }"});
  CHECK(metric(result, "worker_wait_ms") == within(0.1, 0.357 * 5));
  CHECK(metric(result, "latency_mean_ms") == within(0.02, 10 + 0.357 * 5));
  CHECK(result.run.windows[5].clients.worker_utilization.value_or(0) == near(0.75, 0.15));
}

TEST_CASE("Workers with no queue lose what Erlang's B formula says") {
  const RunResult result =
      run(kOnlyHits, {"duration=100s", "clients.workers=8", "clients.queue_limit=0", "clients.work=10ms"});
  CHECK(metric(result, "failed_ratio") == within(0.05, 0.1219));
}

TEST_CASE("Connections queue queries in the client, as the database's own limit would") {
  const Settings queue{"cache=unset", "database.service={ mean = '10ms' }"};
  const RunResult pooled = run(kOnlyHits, {queue[0], queue[1], "clients.connections=8"});
  const RunResult limited = run(kOnlyHits, {queue[0], queue[1], "database.concurrency=8"});
  CHECK(metric(pooled, "latency_mean_ms") == Approx(metric(limited, "latency_mean_ms")));
  CHECK(metric(pooled, "connection_wait_ms") == Approx(metric(limited, "db_wait_ms")));
  CHECK(metric(pooled, "db_wait_ms") == 0);
}

TEST_CASE("One hung node takes every worker, fails the hits of the others, and is named") {
  // A third of the reads wait for 1 s, so 10 workers finish 30 of the 600 a second.
  const RunResult result = run(
      kOnlyHits,
      {"clients.workers=10", "clients.cache_timeout=1s", "users.timeout=2s",
       "event=[{ at = '2s', action = 'crash', nodes = ['cache-2'], mode = 'hang', eject_after = 'never' }]"});
  CHECK(count_in(result, Count::completed, 5, 20) == 0);
  CHECK(count_in(result, Count::failed_hits, 5, 20) == within(0.1, 15 * 600 * 2 / 3.0));
  CHECK(metric(result, "workers_saturated_s") == 18);
  CHECK_THAT(findings_text(result),
             says("Workers were the bottleneck") && says("100% were waiting for cache-2"));
}

TEST_CASE("A hedge makes the latency the quicker of two tries") {
  // The quicker of X and 2 + Y, for two exponentials of mean 1, passes t > 2 with the chance exp(2 - 2t).
  const RunResult result =
      run(kOnlyHits, {"workload.1.rate=3000", "cache.concurrency=1000", "cache.service={ mean = '1ms' }",
                      "clients.hedge_after=2ms", GENERATE("cache.copies=2", "cache.replicas.reads=true")});
  CHECK(metric(result, "latency_p99_ms") == within(0.03, (2 + std::log(100)) / 2));
  CHECK(metric(result, "hedges") == within(0.04, std::exp(-2) * metric(result, "reads")));
}

TEST_CASE("A dead node is tried again blindly, but not behind a probe") {
  const Settings dead{"clients.ejection={ failures = 2, retry_after = '2s' }", "clients.on_cache_error=fail",
                      "event=[{ at = '1s', action = 'crash', nodes = 1 }]"};
  // The node is ejected at about 1 s, 3 s and so on to 19 s, each time after two failures.
  const RunResult blind = run(kOnlyHits, dead);
  CHECK((metric(blind, "ejections") == 10 && metric(blind, "returns") == 9 && metric(blind, "failed") == 20));
  CHECK(blind.run.ejections.size() == 10);
  const RunResult probed = run(kOnlyHits, {dead[0], dead[1], dead[2], "clients.ejection.probe=true"});
  CHECK((metric(probed, "ejections") == 1 && metric(probed, "failed") == 2));
  const RunResult shared =
      run(kOnlyHits, {dead[0], dead[1], dead[2], "clients.count=5", "clients.ejection.shared=true"});
  CHECK(metric(shared, "failed") == 20);
}

TEST_CASE("Rehashing gives an ejected node's keys to the others, and without it they stay uncached") {
  const Settings dead{"clients.ejection={ retry_after = 'never' }", "cache.partitioner=jump",
                      "event=[{ at = '1s', action = 'crash', nodes = 1 }]"};
  // Each of a third of the keys misses once, when it is first read. A key is read every 5 s.
  CHECK(metric(run(kOnlyHits, dead), "misses") == within(0.1, 1000 * (1 - std::exp(-19 / 5.0))));
  const RunResult kept = run(kOnlyHits, {dead[0], dead[1], dead[2], "clients.ejection.rehash=false"});
  CHECK(metric(kept, "misses") == within(0.1, 19 * 200));
}

TEST_CASE("A hot key takes down one node after another") {
  const RunResult result =
      run(kOnlyHits, {"workload.1.keys=['hot']", "cache.service=5ms", "clients.cache_timeout=50ms",
                      "clients.ejection={ retry_after = '60s' }"});
  REQUIRE(result.run.ejections.size() == 3);
  CHECK(result.run.ejections[0].node != result.run.ejections[1].node);
  CHECK(result.run.ejections[2].start < std::chrono::seconds(1));
}

TEST_CASE("Each workload has its own TTL, fill, cache and query times") {
  // Each key is read ten times a second, so under a TTL of T it misses once in 1 + 10 T reads.
  const RunResult result = run(R"(
    duration = "30s"
    clients = { network = "0s" }
    cache = { nodes = 2, service = "0s" }
    database = { nodes = 4, concurrency = 1000, service = "1us" }
    workload = [
      { rate = 1000, keys = 100, zipf = 0, cache = { ttl = "1s", service = "10us" } },
      { rate = 100, keys = 10, cache = { fill = false } },
      { rate = 100, keys = 10, cache = false, mix = { write = 1 }, database = { service = "7ms", write_service = "2ms" } },
      { rate = 500, keys = 10, cache = false, database = { service = { mean = "10ms" }, scatter = true } }])");
  const auto& totals = result.run.workload_totals;
  CHECK(hit_ratio(totals[0].counts).value_or(0) == near(10 / 11.0, 0.005));
  CHECK(totals[0].latency.value_or(Latency{}).p50_ms == within(0.001, 0.01));
  CHECK(totals[1].counts(Count::hits) == 0);
  CHECK(totals[2].latency.value_or(Latency{}).mean_ms == Approx(2));
  CHECK(totals[3].latency.value_or(Latency{}).mean_ms ==
        within(0.02, 10 * (1 + 1 / 2.0 + 1 / 3.0 + 1 / 4.0)));
  CHECK(totals[3].counts(Count::db_queries) == 4 * totals[3].counts(Count::requests));
}

TEST_CASE("Overlapping `set` events give way to each other, and then go back") {
  const RunResult result = run(kOnlyHits, {"duration=5s", R"(event=[
    { at = "1s", action = "set", values = { "clients.work" = "10ms" }, duration = "3s" },
    { at = "2s", action = "set", values = { clients = { work = "20ms" } }, duration = "1s" }])"});
  const std::vector<double> wanted{0, 10, 20, 10, 0};
  for (std::size_t i = 0; i < wanted.size(); ++i)
    CHECK(result.run.windows[i].latency.value_or(Latency{}).p50_ms == near(wanted[i], 0.02));
}

TEST_CASE("More workers or servers take up a queue at once") {
  const auto [limit, slow] = GENERATE(table<std::string, std::string>(
      {{"clients.workers", "clients.work=10s"}, {"database.concurrency", "database.service=10s"}}));
  const RunResult result =
      replay("0.5,a,get\n0.5,b,get\n", R"(clients = { count = 1, network = "0s" })",
             {"duration=2s", "database.service=0s", slow, limit + "=1",
              "event=[{ at = '1.5s', action = 'set', values = { '" + limit + "' = 2 } }]"});
  CHECK(metric(result, "latency_mean_ms") == Approx((10'000 + 11'000) / 2));
}

TEST_CASE("Errors fail their share of attempts, each on its own") {
  const RunResult result =
      run(kOnlyHits, {"cache=unset", GENERATE("clients.retry.attempts=2", "users.retry.attempts=2"),
                      "event=[{ at = '0s', action = 'fail', nodes = 'all', share = 0.3 }]"});
  CHECK(metric(result, "failed_ratio") == within(0.08, 0.3 * 0.3));
  CHECK(metric(result, "db_retries") == metric(result, "retries"));
}

TEST_CASE("A partial flush loses its share of the items") {
  const RunResult result =
      run(kOnlyHits, {"duration=40s", "event=[{ at = '1s', action = 'flush', share = 0.25 }]"});
  CHECK(metric(result, "misses") == within(0.1, 750));
}

TEST_CASE("A setting that cannot apply is refused with its fix") {
  const auto [setting, fix] = GENERATE(table<std::string, std::string>({
      {"clients.queue_limit=5", "set `workers`"},
      {"clients.hedge_after=1ms", "`cache.copies`"},
      {"cache.failover={}", "add `replicas"},
      {"database.failover={ full_coverage = true }", "does not apply to the database"},
      {"cache.replicas.apply=1ms", "`reads = true`"},
      {"event=[{ at = '1s', action = 'set', values = { 'cache.nodes' = 2 } }]",
       "\"cache.nodes\" cannot change"},
      {"event=[{ at = '1s', action = 'set', values = { 'cache.ttl' = 5 } }]", "a time with its unit"},
      {"event=[{ at = '1s', action = 'set', values = {} }]", "a table of settings"},
      {"event=[{ at = '1s', action = 'throttle', share = 0.5, workload = 'nope' }]", "unknown workload"},
  }));
  CHECK_THROWS_WITH(run(kOnlyHits, {setting}), says(fix));
}

}  // namespace

}  // namespace stampede
