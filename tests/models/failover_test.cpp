#include "tests/models/measures.hpp"

namespace stampede {

namespace {

constexpr std::string_view kReplicatedCache = R"(
  duration = "10s"
  workload = [{ rate = 3000, keys = 3000, zipf = 0 }]
  cache = { nodes = 3, zones = ["a", "b", "c"], partitioner = "redis-cluster", replicas = { count = 1 }, failover = { detection = "2s", promotion = "1s" } }
  database = { service = "1ms" }
  event = [{ at = "1s", action = "crash", nodes = ["cache-1"] }]
)";

TEST_CASE("A dead shard is out of reach until its warm replica takes over, and no key moves") {
  const RunResult result = run(kReplicatedCache, {"cache.failover.full_coverage=false"});
  CHECK(hit_ratio_in(result, 1, 4) == near(2 / 3.0, 0.03));
  CHECK(hit_ratio_in(result, 4, 10) == 1);
  CHECK(metric(result, "failovers") == 1);
  CHECK(end_of(result, 0) == 4);
  CHECK(result.run.events.at(0).keys_moved == 0);
  CHECK(sample_of(result, "cache-1-replica-1", 5).requests == within(0.15, 1000));
}

TEST_CASE("Under full coverage every node refuses from the detection to the promotion") {
  const RunResult result = run(kReplicatedCache, {"cache.failover.full_coverage=true"});
  CHECK(hit_ratio_in(result, 1, 3) == near(2 / 3.0, 0.03));
  CHECK(hit_ratio_in(result, 3, 4) == 0);
  CHECK(hit_ratio_in(result, 4, 10) == 1);
  CHECK(hit_ratio_in(run(kReplicatedCache, {"cache.failover.full_coverage=true", "cache.replicas=unset"}), 3,
                     10) == 0);
}

TEST_CASE("A replica lives in another zone, so it outlasts the loss of its primary's") {
  CHECK(hit_ratio_in(run(kReplicatedCache, {"event.1.nodes=unset", "event.1.zone=a"}), 4, 10) == 1);
}

TEST_CASE("A primary that is back before the promotion stays, and empties its replica") {
  const RunResult result = run(kReplicatedCache, {"event.1.action=restart", "event.1.downtime=1s"});
  CHECK(metric(result, "failovers") == 0);
  CHECK(sample_of(result, "cache-1-replica-1", 2).items == sample_of(result, "cache-1", 2).items);
  CHECK(sample_of(result, "cache-1", 2).items < 800);
}

TEST_CASE("An old primary comes back as a warm replica, which can take over in its turn") {
  const RunResult result = run(kReplicatedCache, {R"(event=[
    { at = "1s", action = "restart", nodes = ["cache-1"], downtime = "4s" },
    { at = "6s", action = "crash", nodes = ["cache-1-replica-1"] }])"});
  CHECK(metric(result, "failovers") == 2);
  CHECK(hit_ratio_in(result, 9, 10) == 1);
}

TEST_CASE("A failover loses the writes of the last lag, and reads then return the old value") {
  // The write to `a` has reached the replica by the crash at 2 s, and the write to `b` has not.
  const std::string tier = GENERATE("cache", "database");
  const RunResult result = replay(
      "0,a,get\n0,b,get\n1.4,a,set\n1.6,b,set\n5,a,get\n5,b,get\n6,b,set\n7,b,get\n", "",
      {tier + "={ nodes = 1, replicas = { lag = '500ms', reads = false }, failover = { detection = '1s' } }",
       "event=[{ at = '2s', action = 'crash', nodes = 1, tier = '" + tier + "' }]"});
  CHECK(metric(result, "lost_writes") == 1);
  CHECK(metric(result, "stale_reads") == 1);
  CHECK(metric(result, "failed") == 0);
}

TEST_CASE("A cache replica that serves reads takes half of them, and trails by its lag") {
  const RunResult result = run(R"(
    duration = "10s"
    workload = [{ rate = 2000, keys = ["a"] }, { rate = 1, arrivals = "constant", keys = ["a"], mix = { write = 1 } }]
    clients = { network = "0s", write_policy = "update" }
    cache = { nodes = 1, replicas = { lag = "200ms", reads = true } }
    database = { service = "1us" })");
  CHECK(metric(result, "stale_reads") == within(0.08, 20'000 * 0.5 * 0.2));
}

TEST_CASE("A write costs each replica its `apply`, or else a write's service") {
  const std::string_view scenario = R"(
    duration = "3s"
    workload = [{ rate = 100, arrivals = "constant", keys = 10, mix = { write = 1 } }]
    database = { concurrency = 1, service = "1s", write_service = "4ms", replicas = { count = 1 } })";
  const auto busy = [&](const Settings& settings) {
    return sample_of(run(scenario, settings), "db-1-replica-1", 1).utilization;
  };
  CHECK(busy({}) == Approx(0.4));
  CHECK(busy({"database.replicas.apply=1ms"}) == Approx(0.1));
  CHECK(busy({"database.replicas.apply=0s"}) == 0);
}

}  // namespace

TEST_CASE("A failover of a migration's source or target costs only its own time, and the migration goes on") {
  // About 10,000 rows move in 10 s. A node that is down for 2 s has at most half of the 1,000 requests a
  // second.
  const std::string node = GENERATE("db-1", "db-3");
  const RunResult result = run(R"(
    duration = "20s"
    workload = [{ rate = 1000, keys = 20_000, zipf = 0 }]
    database = { nodes = 2, replicas = { count = 1, reads = false }, failover = { detection = "1s", promotion = "1s" } }
    event = [{ at = "1s", action = "join", nodes = 2, rebalance = { kind = "migrate", rate = 1000 } },
             { at = "3s", action = "crash" }])",
                               {"event.2.nodes=" + node});
  CHECK(count_in(result, Count::failed, 3, 5) > 0);
  CHECK(count_in(result, Count::failed, 5, 20) == 0);
  CHECK(end_of(result, 0) == near(12, 2));
}

TEST_CASE("A promoted replica serves the cached keys that a rebalance has not yet moved") {
  const RunResult result = run(kReplicatedCache, {R"(event=[
    { at = "0.5s", action = "join", nodes = 1, rebalance = { kind = "migrate", rate = 10 } },
    { at = "1s", action = "crash", nodes = ["cache-1"] }])",
                                                  "cache.partitioner=ring"});
  // Only the 30 items whose turn came during the outage were not copied.
  CHECK(hit_ratio_in(result, 4, 10) > 0.995);
}

TEST_CASE("Write-behind loses its increments with a node only if no replica takes over") {
  const Settings likes{
      "workload=[{ rate = 1000, arrivals = 'constant', keys = ['k'], mix = { increment = 1.0 } }]",
      "cache.nodes=1", "hot_key=[{ keys = ['k'], remedy = { kind = 'write-behind', every = '5s' } }]"};
  CHECK(metric(run(kReplicatedCache, likes), "lost_increments") == 0);
  Settings alone = likes;
  alone.insert(alone.end(), {"cache.replicas=unset", "cache.failover=unset"});
  CHECK(metric(run(kReplicatedCache, alone), "lost_increments") == near(1000, 2));
}

}  // namespace stampede
