#include <fmt/core.h>

#include <set>

#include "results/text/findings.hpp"
#include "tests/results/judged_scenarios.hpp"

namespace stampede {
namespace {

TEST_CASE("A flush that the cluster cannot heal is metastable, while its control is fine") {
  const RunResult result = run(kNearTheEdge);
  CHECK(verdict_of(result) == "metastable");
  CHECK(result.analysis.control_verdict <= Verdict::recovered);
  CHECK_FALSE(result.summary.number("recovery_s").has_value());
  CHECK(metric(result, "db_wasted_ratio") > 0.9);
}

TEST_CASE("A load that no warm start could carry is overloaded, with failures or without") {
  CHECK(verdict_of(run(kNearTheEdge, {"database.concurrency=1", "duration=10s"})) == "overloaded");
  const RunResult queueing = run(kAtEase, {"event.1.factor=1000", "event.1.duration=unset"});
  CHECK(metric(queueing, "failed") == 0);
  CHECK(verdict_of(queueing) == "overloaded");
}

TEST_CASE("A backlog is seen even if no request of the run was ever quick") {
  // The database serves one of the 200 requests of each second.
  const RunResult result = run(kAtEase, {"event=unset", "database={ concurrency = 1, service = '1s' }"});
  CHECK(verdict_of(result) == "overloaded");
  CHECK(result.analysis.outlook.cause == Indicator{Symptom::backlog});
  CHECK(result.analysis.basis == Basis::recording);
}

TEST_CASE("A backlog that grows behind a row's lock or a link is an overload, with servers to spare") {
  const Settings hot{"event=unset", "workload.1.keys=1", "database.concurrency=100_000"};
  const auto verdict_with = [&](Settings settings) {
    settings.insert(settings.begin(), hot.begin(), hot.end());
    return verdict_of(run(kAtEase, settings));
  };
  // 200 requests a second, each of which holds the row or the link for 4 ms or for 8.
  const Settings locked{"workload.1.mix={ write = 1 }", "database.row_lock=true"};
  CHECK(verdict_with({locked[0], locked[1], "database.service=4ms"}) == "healthy");
  CHECK(verdict_with({locked[0], locked[1], "database.service=8ms"}) == "overloaded");
  CHECK(verdict_with({"database.bandwidth=1000KiB", "workload.1.size=4KiB"}) == "healthy");
  CHECK(verdict_with({"database.bandwidth=1000KiB", "workload.1.size=8KiB"}) == "overloaded");
}

TEST_CASE("Under even traffic a backlog that grows by a hundredth of it is an overload") {
  const Settings full{"event=unset", "database={ concurrency = 1, service = '5ms' }"};
  CHECK(verdict_of(run(kAtEase, {full[0], full[1], "workload.1.rate=202"})) == "overloaded");
  CHECK(verdict_of(run(kAtEase, {full[0], full[1], "workload.1.rate=198"})) == "degraded");
}

TEST_CASE("Random traffic of 150 a second on a database that serves 146 is an overload on every seed",
          "[release]") {
  for (int seed = 1; seed <= 20; ++seed) {
    CAPTURE(seed);
    CHECK(verdict_of(run(R"(
      duration = "600s"
      workload = [{ rate = 150, keys = 5000, zipf = 0.9 }]
      database.concurrency = 1
      event = [{ at = "10s", action = "slow", nodes = "all", factor = 1.37 }])",
                         {"seed=" + std::to_string(seed)})) == "overloaded");
  }
}

TEST_CASE("An episode of failures that ends just before the run does is no collapse") {
  const std::string throttle = "event=[{ at = '17s', action = 'throttle', share = 0.5, duration = '2s' }]";
  CHECK(verdict_of(run(kAtEase, {throttle})) == "recovering");
}

TEST_CASE("A throttle that outlasts the run is named, and is no overload") {
  const RunResult result =
      run(kAtEase, {"event=[{ at = '2s', action = 'throttle', share = 0.7, duration = '60s' }]"});
  CHECK(verdict_of(result) == "recovering");
  CHECK_THAT(findings_of(result).front().text, says("a throttle turns away") && says("at about 62 s"));
  CHECK(verdict_of(
            run(kAtEase, {"event=[{ at = '2s', action = 'throttle', share = 0.7, duration = '9h' }]"})) ==
        "degraded");
}

TEST_CASE("An event that is under way at the end completes before the run is judged") {
  const std::string restart = "event=[{ at = '15s', action = 'restart', nodes = 'all', downtime = '15s' }]";
  const RunResult result = run(kAtEase, {restart});
  CHECK(verdict_of(result) == "recovering");
  CHECK(to_seconds(result.analysis.outlook.impaired_until) == 30);
}

TEST_CASE("A backlog that drains is recovering, though every request still times out") {
  // 200 requests a second meet 100 of service for 10 s. The backlog of 1,000 then drains at 50 a second,
  // by 32 s.
  const RunResult result =
      run(kAtEase, {"database={ concurrency = 1, service = '4ms' }", "clients.timeout=100ms",
                    "event.1.factor=2.5", "event.1.duration=10s"});
  CHECK(verdict_of(result) == "recovering");
  CHECK(to_seconds(result.analysis.outlook.impaired_until) == near(32, 1));
}

TEST_CASE("A long timeout does not hide that a hung database is still failing requests") {
  const Settings hung{"clients.timeout=20s",
                      "event=[{ at = '15s', action = 'crash', nodes = 'all', mode = 'hang' }]"};
  const Experiment experiment(load_scenario(source_of(kAtEase, hung)));
  CHECK(experiment.run({.with_control = false}).analysis.verdict == Verdict::overloaded);
}

TEST_CASE("A few failing writes are not lost among many cached reads") {
  const RunResult result = run(R"(
    duration = "20s"
    workload = [{ rate = 10_000, keys = 100 }, { name = "checkout", rate = 4, keys = 1000, mix.write = 1 }]
    cache.nodes = 4
    event = [{ at = "10s", action = "crash", tier = "database", nodes = "all" }])");
  CHECK(metric(result, "failed_ratio") < 0.001);
  CHECK(verdict_of(result) == "overloaded");
  CHECK_THAT(findings_of(result).front().text,
             says("100% of the requests of \"checkout\" fail") && says("db-1 down"));
}

TEST_CASE("A spike of hits does not dilute a storm of misses") {
  CHECK(verdict_of(run(R"(
    duration = "40s"
    workload = [{ rate = 1000, keys = 5000, zipf = 0.9 }, { rate = 5000, keys = ["star"], from = "5s" }]
    cache = { nodes = 4, capacity = 500 }
    event = [{ at = "10s", action = "crash", nodes = 3 }])")) == "degraded");
}

TEST_CASE("A trace is judged by its trend, and the verdict says so") {
  std::string records;
  for (int i = 0; i < 4000; ++i) records += std::to_string(i / 200.0) + ",k,get\n";
  const RunResult result = replay(records, R"(
    database.service = "1ms"
    event = [{ at = "10s", action = "slow", nodes = "all", factor = 4 }])");
  CHECK(verdict_of(result) == "degraded");
  CHECK_THAT(findings_of(result).front().text, says("judged by the trend"));
}

TEST_CASE("A migration of the database that fails requests past the run's end is not healthy", "[release]") {
  // Half of the million rows move at 1,500 a second, which takes over five minutes and overloads the old
  // node.
  const RunResult result = run(R"(
    duration = "20s"
    workload = [{ rate = 2000, keys = 1_000_000, zipf = 0 }]
    database = { nodes = 1, concurrency = 10, service = "4ms", queue_limit = 50 }
    event = [{ at = "5s", action = "join", nodes = 1, rebalance = { kind = "migrate", rate = 1500 } }])");
  CHECK(result.analysis.verdict >= Verdict::recovering);
}

TEST_CASE("Users who retry at a throttle hide no collapse") {
  // Of 2,000 requests a second, 1,750 pass within three attempts, and the database can serve 500.
  const RunResult result = run(R"(
    duration = "20s"
    workload = [{ rate = 2000, keys = 100_000 }]
    users.retry.attempts = 3
    database = { concurrency = 2, service = "4ms", queue_limit = 20 }
    event = [{ at = "5s", action = "throttle", share = 0.5 }])");
  CHECK(verdict_of(result) == "overloaded");
  CHECK(metric(result, "throttled") < metric(result, "failed"));
}

TEST_CASE("Utilization follows a concurrency or a number of workers that changes within a window") {
  // The load is 20 of 64 before the event, and 2 of 8 after it.
  constexpr std::string_view kResized = R"(
    duration = "20s"
    workload = [{ rate = 2000, keys = 100_000 }]
    clients = { count = 1, workers = 128, network = "0s" }
    database = { concurrency = 64, service = "10ms" }
    [[event]]
    at = "10.9s"
    action = "set"
    values = { "database.concurrency" = 8, "database.service" = "1ms", "clients.workers" = 16 })";
  for (const char* window : {"window=100ms", "window=1s", "window=20s"}) {
    const RunResult result = run(kResized, {window});
    CHECK(verdict_of(result) == "healthy");
    CHECK(metric(result, "db_utilization_max") < 0.5);
    CHECK(metric(result, "workers_saturated_s") == 0);
  }
}

/// Returns the verdicts that runs of several lengths get.
std::set<std::string> verdicts_by_length(std::string_view toml, Settings settings = {}) {
  std::set<std::string> verdicts;
  settings.emplace_back();
  for (const int length : {15, 27, 57, 64, 150}) {
    settings.back() = fmt::format("duration={}s", length);
    verdicts.insert(verdict_of(run(toml, settings)));
  }
  return verdicts;
}

TEST_CASE("A stampede at each expiry of a hot key has one verdict, however long the run is", "[release]") {
  // 120 requests arrive while the key is fetched. The database has room for 24, so about 1.6% of all fail.
  constexpr std::string_view kHotKey = R"(
    workload = [{ rate = 600, keys = 1 }]
    cache = { nodes = 1, ttl = "10s" }
    database = { concurrency = 4, service = "200ms", queue_limit = 20 })";
  using Verdicts = std::set<std::string>;
  CHECK(verdicts_by_length(kHotKey) == Verdicts{"overloaded"});
  CHECK(verdicts_by_length(kHotKey, {"cache.ttl=5s"}) == Verdicts{"overloaded"});
  CHECK(verdicts_by_length(kHotKey, {"event=[{ at = '14s', action = 'slow', nodes = 1, factor = 1 }]"}) ==
        Verdicts{"overloaded"});
  CHECK(verdicts_by_length(kHotKey, {"cache.leases=true"}) == Verdicts{"healthy"});
  CHECK_THAT(findings_of(run(kHotKey, {"duration=30s"})).front().text, says("returns about every 1"));
}

TEST_CASE("Clients that keep going back to a dead node never recover, unless they probe it", "[release]") {
  constexpr std::string_view kDeadNode = R"(
    workload = [{ rate = 500, keys = 200 }]
    clients = { count = 20, cache_timeout = "200ms", ejection.retry_after = "30s" }
    cache.nodes = 4
    event = [{ at = "3s", action = "crash", nodes = 1, mode = "hang" }])";
  CHECK(verdicts_by_length(kDeadNode) == std::set<std::string>{"degraded"});
  // With no time left for the database, each client fails at least two of its 750 requests in a period.
  CHECK(verdicts_by_length(kDeadNode, {"clients.timeout=200100us"}) == std::set<std::string>{"overloaded"});
  CHECK(verdict_of(run(kDeadNode, {"duration=100s", "clients.ejection.probe=true"})) == "recovered");
}

TEST_CASE("New names for all keys are a storm, against a control that keeps the old ones") {
  constexpr std::string_view kDeploy = R"(
    duration = "20s"
    workload = [{ rate = 1000, keys = 2000, zipf = 0, key_pattern = "v1:$id", until = "5s" },
                { rate = 1000, keys = 2000, zipf = 0, key_pattern = "v2:$id", from = "5s" }]
    cache.nodes = 2
    database.concurrency = 100)";
  const Settings ramped{"workload.1.until=unset", "workload.1.rate=[['3s', 1000], ['7s', 0]]",
                        "workload.2.from=unset", "workload.2.rate=[['3s', 0], ['7s', 1000]]"};
  for (const Settings& settings :
       {Settings{}, ramped, {"workload.1.until=12s"}, {"workload.2.rate=3000"}, {"workload.2.zipf=0.1"}}) {
    CAPTURE(settings);
    const RunResult result = run(kDeploy, settings);
    CHECK(metric(result, "impaired_s") >= 3);
    CHECK(result.analysis.verdict <= Verdict::recovering);
    // Each new key misses once, and the control never does.
    CHECK(metric(result, "excess_db_queries") == near(2000, 50));
    CHECK((result.control ? result.control->total.counts(Count::requests) : 0) == near(20'000, 500));
  }
}

TEST_CASE("A cache that can only fill up is recovering, however slowly it does") {
  // Each second brings back one in a thousand of the lost keys.
  constexpr std::string_view kVast = R"(
    duration = "40s"
    workload = [{ rate = 200, keys = 200_000, zipf = 0 }]
    cache.nodes = 4
    event = [{ at = "5s", action = "flush" }])";
  CHECK(verdict_of(run(kVast)) == "recovering");
  CHECK(verdict_of(run(kVast, {"event=[{ at = '5s', action = 'replace', nodes = 'all', rebalance = "
                               "{ kind = 'fallback', duration = '20s' } }]"})) == "recovering");
  CHECK(verdict_of(run(kVast, {"cache.capacity=50_000", "event.1.action=leave", "event.1.nodes=2"})) ==
        "degraded");
}

/// Replays 20 s of reads at 500 a second, of each of these many keys in turn, and at 5,000 in a burst's
/// second.
Verdict verdict_on_trace(int keys, const Settings& settings = {}, int burst = -1) {
  std::string records = "time_s,key,op\n";
  for (int second = 0, i = 0; second < 20; ++second) {
    const int rate = second == burst ? 5000 : 500;
    for (int n = 0; n < rate; ++n)
      records += fmt::format("{},k{},get\n", second + 1.0 * n / rate, i++ % keys);
  }
  const Scratch folder;
  const std::string toml = fmt::format(R"(
    workload = [{{ trace = "{}" }}]
    clients.timeout = "100ms"
    cache = {{ nodes = 1, concurrency = 1, service = "400us" }}
    database = {{ concurrency = 1, service = "5ms" }})",
                                       folder.write("trace.csv", records).string());
  return run(toml, settings).analysis.verdict;
}

TEST_CASE("A replay that only its cold start impairs is refused, unless the scenario says how to start") {
  // The database serves 200 queries a second.
  CHECK_THROWS_WITH(verdict_on_trace(1000), says("scenario.toml:2") && says("empty cache") && says("warmup"));
  CHECK_THROWS_WITH(
      verdict_on_trace(1000, {"event=[{ at = '15s', action = 'slow', nodes = 1, factor = 1 }]"}),
      says("empty cache"));
  CHECK(verdict_on_trace(1000, {"warmup=5s"}) == Verdict::healthy);
  CHECK(verdict_on_trace(1000, {"start=cold"}) == Verdict::metastable);
  CHECK(verdict_on_trace(5) == Verdict::healthy);
  CHECK(verdict_on_trace(1'000'000) == Verdict::overloaded);
  CHECK(verdict_on_trace(5, {}, 4) == Verdict::recovered);
}

}  // namespace
}  // namespace stampede
