#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "studies/run/experiment.hpp"
#include "tests/models/measures.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// The warm cache holds every key, and each is read once in 5 s. So t seconds after a share of the keys is
/// lost, that share times exp(-t / 5 s) of the reads miss.
constexpr std::string_view kReadEveryFiveSeconds = R"(
  duration = "30s"
  workload = [{ name = "w", rate = 2000, keys = 10_000, zipf = 0 }]
  cache = { nodes = 4, partitioner = "jump" }
  database = { service = "100us" }
  expect = { failed_ratio = "< 1%" }
)";

/// The ways to an answer, which have to agree.
enum class AnsweredBy : bool { simulator, fluid };

RunResult operate(const Settings& settings, AnsweredBy engine = AnsweredBy::simulator, int from_s = 0) {
  const Experiment experiment(load_scenario(source_of(kReadEveryFiveSeconds, settings)));
  const RunOptions options{.with_control = false, .from = std::chrono::seconds(from_s)};
  return engine == AnsweredBy::fluid ? experiment.flow(options) : experiment.run(options);
}

std::string roll_with(std::string_view keys) {
  return fmt::format("event=[{{ name = 'roll', at = '10s', action = 'replace', batch = 1, {} }}]", keys);
}

std::vector<double> batch_times(const RunResult& result) {
  std::vector<double> times;
  for (const Time batch : result.run.events.at(0).batches) times.push_back(to_seconds(result.clock(batch)));
  return times;
}

// Of the reads in the 5 s before a time, these shares miss once a quarter of the keys is lost at 10 s:
// 11.3% at 13 s, 13.8% at 14 s, 15.8% at 15 s, 10.6% at 17 s and 8.7% at 18 s.
constexpr std::string_view kWaitsForHits = "nodes = 2, when = { hit_ratio = '> 90.4%' }";
constexpr std::string_view kStopsOnMisses =
    "nodes = 'all', every = '10s', stop_when = { hit_ratio = '< 87.5%' }";

TEST_CASE("A batch waits until its condition holds over the last 5 s", "[theory]") {
  const RunResult result =
      operate({roll_with(kWaitsForHits)}, GENERATE(AnsweredBy::simulator, AnsweredBy::fluid));
  CHECK(batch_times(result) == std::vector<double>{10, 18});
  // The second batch fell due 5 s after the first.
  CHECK(to_seconds(result.run.events.at(0).waited()) == 3);
  CHECK_FALSE(result.unfinished());
}

TEST_CASE("A gate that is open does not hurry a roll") {
  const RunResult result = operate({roll_with("nodes = 2, every = '12s', when = { hit_ratio = '> 90%' }")});
  CHECK(batch_times(result) == std::vector<double>{10, 22});
  CHECK(to_seconds(result.run.events.at(0).waited()) == 0);
}

TEST_CASE("A run that starts before a gated roll waits as long as the whole run") {
  CHECK(batch_times(operate({roll_with(kWaitsForHits)}, AnsweredBy::simulator, 5)) ==
        std::vector<double>{10, 18});
}

TEST_CASE("An event is unfinished if one of its conditions never holds") {
  const RunResult result =
      operate({roll_with("nodes = 2, when = { hit_ratio = '> 90%', requests = '> 3000' }")},
              GENERATE(AnsweredBy::simulator, AnsweredBy::fluid));
  CHECK(result.run.events.empty());
  REQUIRE(result.unfinished());
  CHECK_THAT(why_unfinished(*result.unfinished()), says("check that its `when` can hold"));
  CHECK_FALSE(result.meets_expectations());
}

TEST_CASE("A roll is given up when its stop_when holds, which is no pass", "[theory]") {
  const RunResult result =
      operate({roll_with(kStopsOnMisses)}, GENERATE(AnsweredBy::simulator, AnsweredBy::fluid));
  CHECK(batch_times(result) == std::vector<double>{10});
  CHECK(to_seconds(result.run.events.at(0).stopped_at.value_or(kNever)) == 14);
  CHECK(metric(result, "db_queries") == within(0.07, 2500 * (1 - std::exp(-4))));
  CHECK(metric(result, "failed_ratio") == near(0, 1e-6));
  CHECK_FALSE(result.meets_expectations());
}

TEST_CASE("A roll that was stopped before the run starts takes no further step", "[theory]") {
  const RunResult result = operate({roll_with(kStopsOnMisses)}, AnsweredBy::simulator, 15);
  CHECK(metric(result, "db_queries") == within(0.12, 2500 * (std::exp(-1) - std::exp(-4))));
  CHECK(result.unfinished().value_or(EventSpan{}).is_stopped);
}

TEST_CASE("A run that starts in the middle reports an event that waits to the end") {
  CHECK(operate({roll_with("nodes = 2, when = { requests = '> 3000' }")}, AnsweredBy::simulator, 15)
            .unfinished());
}

TEST_CASE("A gate reads the nodes, the skew and the waits for workers and connections", "[theory]") {
  // 2,000 reads a second of 0.4 ms each keep one server 80% busy, and then wait 0.8 ms on average in M/D/1.
  const auto [given, holds] = GENERATE(table<Settings, std::string>(
      {{{"cache.nodes=4"}, "cache_nodes = ['> 3', '< 5'], db_nodes = '< 2'"},
       {{"workload.1.keys=1"}, "cache_skew = '> 3.99'"},
       {{"clients={ count = 1, workers = 1, network = '200us' }", "cache.service=0s"},
        "worker_wait_ms = ['> 0.6', '< 1.1'], worker_utilization = ['> 75%', '< 85%']"},
       {{"clients={ count = 1, connections = 1, network = '150us' }", "cache=unset"},
        "connection_wait_ms = ['> 0.6', '< 1.1']"}}));
  CAPTURE(holds);
  Settings settings = given;
  settings.push_back(fmt::format(
      "event=[{{ at = '10s', action = 'throttle', share = 1, duration = '1s', when = {{ {} }} }}]", holds));
  const RunResult result = operate(settings);
  CHECK(result.run.events.at(0).start == std::chrono::seconds(10));
}

TEST_CASE("Each key that gets a new name misses once", "[theory]") {
  const Settings rekey{"event=[{ at = '10s', action = 'rekey', share = 0.4 }]"};
  for (const AnsweredBy engine : {AnsweredBy::simulator, AnsweredBy::fluid})
    CHECK(metric(operate(rekey, engine), "db_queries") == within(0.05, 4000 * (1 - std::exp(-4))));
  CHECK(metric(operate(rekey, AnsweredBy::simulator, 15), "db_queries") ==
        within(0.1, 4000 * (std::exp(-1) - std::exp(-4))));
}

TEST_CASE("A rekey leaves the old items in the cache, and other workloads' keys alone") {
  const std::string workloads =
      "workload=[{ name = 'a', rate = 1000, keys = 30, zipf = 0, key_pattern = 'a:$id' },"
      "{ name = 'b', rate = 1000, keys = 70, zipf = 0, key_pattern = 'b:$id' }]";
  const RunResult result = operate({"duration=4s", "cache.nodes=1", workloads, "start=cold",
                                    "event=[{ at = '2s', action = 'rekey', workload = 'a' }]"});
  CHECK(count_in(result, Count::db_first_fills, 2, 4) == 30);
  CHECK(sample_of(result, "cache-1", 3).items == 130);
}

TEST_CASE("A key with a new name keeps its remedy and its row's shard") {
  const std::string keys = GENERATE("['post:7']", "['front page']");
  const Settings rekey{"duration=4s", fmt::format("workload=[{{ rate = 1000, keys = {} }}]", keys),
                       "event=[{ at = '2s', action = 'rekey' }]"};
  Settings copied = rekey;
  copied.push_back(
      fmt::format("hot_key=[{{ keys = {}, remedy = {{ kind = 'replicate', copies = 8 }} }}]", keys));
  copied.emplace_back("cache.nodes=1");
  CHECK(sample_of(operate(copied), "cache-1", 3).items == 2 * 8);
  Settings sharded = rekey;
  sharded.insert(sharded.end(), {"database.nodes=50", "workload.1.cache=false"});
  const RunResult result = operate(sharded);
  CHECK(std::ranges::count_if(result.run.node_totals,
                              [](const NodeTotal& node) { return node.offered > 0; }) == 1);
}

TEST_CASE("Under even reads, a resized cache comes to hit as often as it has room for the keys", "[theory]") {
  const auto [before, after] = GENERATE(table<int, int>({{2000, 1000}, {1000, 2000}}));
  const Settings resize{
      fmt::format("cache.capacity={}", before),
      fmt::format("event=[{{ at = '10s', action = 'set', values.'cache.capacity' = {} }}]", after)};
  for (const AnsweredBy engine : {AnsweredBy::simulator, AnsweredBy::fluid}) {
    const RunResult result = operate(resize, engine);
    CHECK(hit_ratio_in(result, 0, 10) == near(4 * before / 10'000.0, 0.015));
    CHECK(hit_ratio_in(result, 25, 30) == near(4 * after / 10'000.0, 0.015));
    // Shrinking evicts at once, and growing brings nothing in but what 1,200 misses a second do.
    CHECK(hit_ratio_in(result, 10, 11) == near(after < before ? 0.4 : 0.456, 0.035));
  }
  CHECK(metric(operate(resize, AnsweredBy::simulator, 25), "hit_ratio") == near(4 * after / 10'000.0, 0.015));
}

RunResult change_clients(std::string_view change, Settings settings) {
  settings.push_back(fmt::format("event=[{{ at = '2s', tier = 'clients', {} }}]", change));
  return run(R"(
    duration = "6s"
    start = "cold"
    workload = [{ rate = 500, keys = ["post"] }]
    clients = { count = 10 }
    database = { nodes = 1, concurrency = 100, service = "1ms" })",
             settings);
}

TEST_CASE("Each new client has an empty local cache and connections of its own") {
  const auto [change, new_clients] = GENERATE(table<std::string, int>({
      {"action = 'restart', nodes = 'all', batch = 2, every = '500ms', downtime = '100ms'", 10},
      {"action = 'restart', nodes = 3, downtime = '1s'", 3},
      {"action = 'join', nodes = 5", 5},
      {"action = 'leave', nodes = 5", 0},
  }));
  CAPTURE(change);
  const RunResult cached = change_clients(change, {"clients.coalesce=true", "clients.local_cache.ttl=never"});
  CHECK(metric(cached, "db_queries") == 10 + new_clients);
  CHECK(metric(cached, "failed") == 0);
  // No query ends within the run, so each connection that was ever opened holds one of the 100 slots.
  const RunResult stuck = change_clients(change, {"clients.connections=2", "database.service=10s"});
  CHECK(sample_of(stuck, "db-1", 5).utilization == near(2 * (10 + new_clients) / 100.0, 1e-6));
}

TEST_CASE("Requests go only to clients that are up") {
  // Each of the five that stay fetches the key again once a second.
  const RunResult fewer =
      change_clients("action = 'leave', nodes = 5", {"clients.coalesce=true", "clients.local_cache.ttl=1s"});
  CHECK(count_in(fewer, Count::db_queries, 3, 6) == near(5 * 3, 1));
  const RunResult none = change_clients("action = 'restart', nodes = 'all', downtime = '1s'", {});
  CHECK(metric(none, "failed") == count_in(none, Count::requests, 2, 3));
}

TEST_CASE("A client that restarts has to eject a dead node again") {
  const RunResult result =
      operate({"duration=5s", "clients={ count = 10, ejection = { failures = 1, retry_after = '1h' } }",
               "event=[{ at = '1s', action = 'crash', nodes = 1, eject_after = 'never' },"
               "{ at = '3s', action = 'restart', tier = 'clients', nodes = 3, downtime = '0s' }]"});
  CHECK(count_in(result, Count::ejections, 0, 3) == 10);
  CHECK(count_in(result, Count::ejections, 3, 5) == 3);
}

}  // namespace
}  // namespace stampede
