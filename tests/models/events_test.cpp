#include <fmt/core.h>
#include <fmt/format.h>

#include "tests/models/measures.hpp"

namespace stampede {
namespace {

/// The warm cache holds all 2,000 keys, and each is read once a second. Every miss is due to an event.
constexpr std::string_view kFullCache = R"(
  duration = "10s"
  workload = [{ rate = 2000, keys = 2000, zipf = 0 }]
  clients = { network = "0s" }
  cache = { nodes = 4, partitioner = "rendezvous", zones = ["a", "b"] }
  database = { service = "100us" }
)";

RunResult run_event(std::string_view event, Settings settings = {}) {
  settings.push_back(fmt::format("event=[{{ at = '1s', {} }}]", event));
  return run(kFullCache, settings);
}

double keys_moved(const RunResult& result) { return result.run.events.at(0).keys_moved.value_or(NAN); }

double keys_moved_by(std::string_view event, const std::string& partitioner) {
  return keys_moved(run_event(
      event, {"duration=2s", "start=cold", "workload.1.keys=50_000", "cache.partitioner=" + partitioner}));
}

TEST_CASE("From four nodes to six, modulo moves two thirds of the keys and a consistent scheme one",
          "[theory]") {
  CHECK(keys_moved_by("action = 'join', nodes = 2", "modulo") == near(1 - 2.0 / 6, 0.007));
  CHECK(keys_moved_by("action = 'join', nodes = 2", "jump") == near(2.0 / 6, 0.007));
}

TEST_CASE("Each change of membership moves the share of keys that arithmetic gives") {
  CHECK(keys_moved_by("action = 'leave', nodes = ['cache-1']", "rendezvous") == near(1.0 / 4, 0.007));
  CHECK(keys_moved_by("action = 'replace', nodes = 1", "rendezvous") == near(1.0 / 4, 0.007));
  // The replacement outranks the owner for a fifth of the other nodes' keys.
  CHECK(keys_moved_by("action = 'replace', nodes = 1, keep_position = false", "rendezvous") ==
        near(1.0 / 4 + 3.0 / 4 / 5, 0.007));
  CHECK(keys_moved_by("action = 'reweight', nodes = 1, weight = 3", "rendezvous") ==
        near(3.0 / 6 - 1.0 / 4, 0.007));
  CHECK(keys_moved_by("action = 'repartition', partitioner = 'jump'", "modulo") == near(3.0 / 4, 0.007));
  CHECK(keys_moved_by("action = 'flush'", "ring") == 0);
}

TEST_CASE("A cold join costs one query for each key that moves") {
  const RunResult result = run_event("action = 'join', nodes = 2");
  CHECK(metric(result, "db_first_fills") == near(2000 * keys_moved(result), 1));
  CHECK(result.run.events[0].nodes == std::vector<std::string>{"cache-5", "cache-6"});
  CHECK(sample_of(result, "cache-5", 0).requests == 0);
  CHECK(sample_of(result, "cache-1", 9).items == sample_of(result, "cache-1", 0).items);
}

TEST_CASE("A ramp spreads the same misses evenly over its duration") {
  const RunResult result = run_event(
      "action = 'join', nodes = 4, rebalance = { kind = 'ramp', duration = '8s' }", {"duration=18s"});
  CHECK(metric(result, "db_first_fills") == near(2000 * keys_moved(result), 2));
  CHECK(count_in(result, Count::db_queries, 4, 8) == within(0.12, 1000 / 2.0));
  CHECK(end_of(result, 0) == 9);
}

TEST_CASE("Under a fallback only the keys that nobody read in time reach the database") {
  const RunResult result =
      run_event("action = 'join', nodes = 4, rebalance = { kind = 'fallback', duration = '1s' }");
  CHECK(count_in(result, Count::db_queries, 0, 2) == 0);
  CHECK(hit_ratio_in(result, 1, 2) == 1);
  CHECK(metric(result, "db_queries") == within(0.12, 2000 * keys_moved(result) * std::exp(-1)));
}

TEST_CASE("A migration copies each item that moves at its rate, and costs no miss") {
  const std::string partitioner = GENERATE("rendezvous", "modulo", "redis-cluster");
  const RunResult result =
      run_event("action = 'join', nodes = 2, rebalance = { kind = 'migrate', rate = 500 }",
                {"cache.partitioner=" + partitioner});
  CHECK(metric(result, "misses") == 0);
  CHECK(metric(result, "migrated_items") == Approx(2000 * keys_moved(result)));
  CHECK(end_of(result, 0) == near(1 + metric(result, "migrated_items") / 500, 0.01));
  CHECK((metric(result, "redirects") > 0) == (partitioner == "redis-cluster"));
}

TEST_CASE("Items that have expired make no difference to a migration, whether or not they still take room") {
  const std::string event = "action = 'join', nodes = 2, rebalance = { kind = 'migrate', rate = 30 }";
  Settings settings{"start=cold", "duration=3s", "cache.ttl=100ms"};
  const RunResult unlimited = run_event(event, settings);
  settings.emplace_back("cache.capacity=1_000_000");
  CHECK((run_event(event, settings).run.total == unlimited.run.total));
}

TEST_CASE("A migration loads the node that it copies to, and is held to its bandwidth") {
  const RunResult result =
      run_event("action = 'replace', nodes = 1, rebalance = { kind = 'migrate', rate = 100_000 }",
                {"workload.1.rate=1", "workload.1.size=1MiB", "cache.bandwidth=100MiB"});
  CHECK(end_of(result, 0) == near(1 + metric(result, "migrated_items") / 100, 0.1));
  CHECK(sample_of(result, "cache-5", 2).utilization > 0.95);
}

TEST_CASE("A new database shard takes its keys as their rows arrive") {
  const RunResult result =
      run_event("action = 'join', tier = 'database', nodes = 1, rebalance = { kind = 'migrate', rate = 250 }",
                {"cache=unset", "database.partitioner=jump"});
  CHECK(end_of(result, 0) == near(1 + 2000 * keys_moved(result) / 250, 0.01));
  CHECK(sample_of(result, "db-2", 2).requests == within(0.15, 1.5 * 250));
  CHECK(sample_of(result, "db-2", 7).requests == within(0.1, 1000));
  CHECK(metric(result, "failed") == 0);
}

TEST_CASE("A crashed node's reads go to the database until clients drop it") {
  const RunResult result = run_event("action = 'crash', nodes = 1, eject_after = '2s'");
  CHECK(hit_ratio_in(result, 1, 3) == near(0.75, 0.03));
  CHECK(count_in(result, Count::db_queries, 3, 10) == within(0.02, 2000 * keys_moved(result)));
  CHECK(sample_of(result, "cache-4", 3).requests == 0);
  CHECK(metric(result, "failed") == 0);
}

TEST_CASE("A hung node holds its reads until the cache timeout") {
  const RunResult result = run_event("action = 'crash', nodes = 1, mode = 'hang', eject_after = 'never'",
                                     {"clients.cache_timeout=50ms"});
  CHECK(metric(result, "latency_p99_ms") == within(0.001, 50.1));
  CHECK(metric(result, "failed") == 0);
}

TEST_CASE("A restarted node comes back empty, or with its data") {
  const RunResult empty = run_event("action = 'restart', nodes = 1, downtime = '1s'");
  CHECK(count_in(empty, Count::db_first_fills, 2, 10) == near(sample_of(empty, "cache-4", 0).items, 1));
  const RunResult kept = run_event("action = 'restart', nodes = 1, downtime = '1s', keep_data = true");
  CHECK(hit_ratio_in(kept, 1, 2) == near(0.75, 0.04));
  CHECK(hit_ratio_in(kept, 2, 10) == 1);
}

TEST_CASE("A crashed database shard fails its own queries only") {
  const RunResult result = run_event("action = 'restart', tier = 'database', nodes = 1, downtime = '2s'",
                                     {"cache=unset", "database.nodes=2", "database.partitioner=jump"});
  CHECK(count_in(result, Count::failed, 1, 3) == within(0.08, 2000));
  CHECK(metric(result, "failed") == count_in(result, Count::failed, 1, 3));
}

TEST_CASE("A slow node takes so many times as long, for the duration") {
  const RunResult result = run_event("action = 'slow', nodes = 1, factor = 10, duration = '1s'");
  const auto service_us = [&](std::size_t window) {
    const NodeSample sample = sample_of(result, "cache-4", window);
    return 1e6 * sample.utilization / sample.requests;
  };
  CHECK(service_us(1) == within(0.01, 100));
  CHECK(service_us(2) == within(0.03, 10));
}

TEST_CASE("A throttle admits its share, constant or ramped") {
  const RunResult steady = run_event("action = 'throttle', share = 0.25, duration = '4s'");
  CHECK(count_in(steady, Count::completed, 1, 5) == within(0.07, 4 * 500));
  CHECK(metric(steady, "throttled") == count_in(steady, Count::failed, 1, 5));
  const RunResult ramped = run_event("action = 'throttle', share = [0, 1], duration = '4s'");
  CHECK(count_in(ramped, Count::completed, 1, 3) == within(0.1, 2 * 500));
  CHECK(count_in(ramped, Count::completed, 3, 5) == within(0.06, 2 * 1500));
}

TEST_CASE("An event rolls through a zone in batches, and another waits for its end") {
  const RunResult result = run(kFullCache, {R"(event=[
    { name = "roll", at = "1s", action = "restart", zone = "a", downtime = "1s", batch = 1, every = "3s" },
    { after = "roll", wait = "2s", action = "flush" }])"});
  CHECK(result.run.events.at(0).nodes == std::vector<std::string>{"cache-1", "cache-3"});
  CHECK(sample_of(result, "cache-3", 2).items > 0);
  CHECK(sample_of(result, "cache-3", 4).items == 0);
  CHECK(end_of(result, 0) == 5);
  CHECK(end_of(result, 1) == 7);
}

TEST_CASE("A generated name is never used twice") {
  const RunResult result =
      run(kFullCache,
          {"duration=3s",
           "event=[{ at = '1s', action = 'leave', nodes = 1 }, { at = '2s', action = 'join', nodes = 1 }]"});
  CHECK(result.run.events.at(1).nodes == std::vector<std::string>{"cache-5"});
}

TEST_CASE("Clients that learn late of a change go on asking the old owner") {
  const RunResult result =
      run_event("action = 'leave', nodes = 1",
                {"clients.count=1000", "clients.view_delay={ kind = 'uniform', min = '0s', max = '2s' }"});
  CHECK(sample_of(result, "cache-4", 1).requests == within(0.2, 500 * 0.75));
  CHECK(sample_of(result, "cache-4", 2).requests == within(0.3, 500 * 0.25));
  CHECK(sample_of(result, "cache-4", 3).requests == 0);
}

TEST_CASE("A trace of many text keys is migrated whole") {
  // More keys than the run remembers the text of, unless something still needs it.
  std::string records;
  for (int i = 0; i < 80'000; ++i) records += fmt::format("{:.4f},key {},get\n", i * 1e-4, i % 40'000);
  const RunResult result = replay(records, R"(
    cache.nodes = 2
    database.service = "100us"
    event = [{ at = "4.5s", action = "join", nodes = 2, rebalance = { kind = "migrate", rate = 8000 } }])");
  CHECK(metric(result, "misses") == 40'000);
  CHECK(metric(result, "migrated_items") == Approx(40'000 * keys_moved(result)));
}

TEST_CASE("The overlapping migrations of a rolled event keep to its rate in all") {
  const RunResult result = run_event(
      "action = 'join', nodes = 3, batch = 1, every = '500ms', rebalance = { kind = 'migrate', rate = 100 }");
  CHECK(count_in(result, Count::migrated, 3, 6) == near(3 * 100, 1));
}

TEST_CASE("An event on a node that a migration has kept from joining is refused, unless it may wait") {
  // The migration takes about 3 s, which no check before the run can know.
  constexpr std::string_view kOutOfOrder = R"(
    duration = "10s"
    workload = [{ rate = 100, keys = 1000 }]
    cache = { nodes = 2, partitioner = "jump" }
    event = [{ name = "grow", at = "1s", action = "join", nodes = 1, rebalance = { kind = "migrate", rate = 100 } },
             { after = "grow", action = "join", nodes = ["late"] },
             { at = "2s", action = "flush", nodes = ["late"] }])";
  CHECK_THROWS_WITH(run(kOutOfOrder),
                    says("scenario.toml:7") && says("cannot happen at 2s") && says("`after`"));
  const RunResult result = run(kOutOfOrder, {"event.3.postpone=true"});
  REQUIRE(result.run.events.size() == 3);
  CHECK(end_of(result, 0) > 3);
  CHECK(to_seconds(result.run.events[2].start) == end_of(result, 0));
}

TEST_CASE("A restart of all nodes leaves out one that the scenario marks as down") {
  const RunResult result = run_event("action = 'restart', nodes = 'all', downtime = '1s'",
                                     {"cache.nodes=[{ name = 'a' }, { name = 'b', down = true }]"});
  CHECK(result.run.events.at(0).nodes == std::vector<std::string>{"a"});
  CHECK(keys_moved(result) == 0);
}

TEST_CASE("A crashed node joins again with the weight that the join gives it") {
  const RunResult result = run(kFullCache, {"workload.1.keys=50_000", R"(event=[
    { at = "1s", action = "crash", nodes = ["cache-1"] },
    { at = "2s", action = "join", nodes = [{ name = "cache-1", weight = 5 }] }])"});
  CHECK(result.run.events.at(1).keys_moved.value_or(NAN) == near(5.0 / 8, 0.01));
}

TEST_CASE("A replica cannot be flushed alone") {
  CHECK_THROWS_WITH(run_event("action = 'flush', nodes = ['cache-1-replica-1']", {"cache.replicas.count=1"}),
                    says("flush \"cache-1\""));
  CHECK(run_event("action = 'flush', each = 'node'", {"cache.replicas.count=1"}).cases.size() == 4);
}

}  // namespace
}  // namespace stampede
