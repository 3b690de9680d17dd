#include "tests/models/measures.hpp"

namespace stampede {
namespace {

constexpr std::string_view kCelebrity = R"(
  duration = "4s"
  workload = [{ name = "fans", rate = 2000, arrivals = "constant", keys = ["post:1"] }]
  clients = { count = 10, network = "0s" }
  cache = { nodes = 8 }
  database = { nodes = 8, service = "1ms" }
  hot_key = [{ keys = ["post:1"] }]
)";

RunResult run_remedy(const std::string& remedy, Settings settings = {}) {
  settings.push_back("hot_key.1.remedy=" + remedy);
  return run(kCelebrity, settings);
}

TEST_CASE("One hot key gives the greatest skew there can be, however many nodes there are") {
  const RunResult result = run(kCelebrity, {"hot_key=unset"});
  CHECK(metric(result, "cache_skew") == 8);
  CHECK(result.run.hot_keys.at(0).key == "post:1");
  CHECK(result.run.hot_keys.at(0).requests == 8000);
}

TEST_CASE("Salting spreads the writes, and makes each read ask every copy") {
  const std::string salt = "{ kind = 'salt', copies = 4, spread = 'distinct' }";
  const RunResult writes = run_remedy(salt, {"cache=unset", "workload.1.mix={ increment = 1 }"});
  CHECK(metric(writes, "db_queries") == 8000);
  CHECK(metric(writes, "db_skew") == within(0.06, 8.0 / 4));
  const RunResult reads = run_remedy(salt, {"cache=unset"});
  CHECK(metric(reads, "db_queries") == 4 * 8000);
  CHECK(metric(reads, "read_amplification") == 4);
}

TEST_CASE("Suffix salts all land on one node under a hash tag, and under twemproxy's default hash") {
  const RunResult tagged = run_remedy(
      "salt",
      {"cache.partitioner=redis-cluster", "workload.1.keys=['{post}:1']", "hot_key.1.keys=['{post}:1']"});
  CHECK(metric(tagged, "cache_skew") == 8);
  CHECK(metric(run_remedy("salt", {"cache.partitioner=twemproxy"}), "cache_skew") == 8);
}

TEST_CASE("Four suffix salts reach four of sixteen nodes for two keys in three") {
  double apart = 0;
  double keys = 0;
  for (int seed = 1; seed <= 25; ++seed) {
    const RunResult result = run(
        kCelebrity, {"duration=100ms", "cache=unset", "database.nodes=16", "database.partitioner=rendezvous",
                     "workload.1.keys=20", "workload.1.key_pattern=" + std::to_string(seed) + ":$id",
                     "hot_key=[{ workload = 'fans', remedy = 'salt' }]"});
    for (const HotKeyRecord& key : result.run.hot_keys)
      apart += key.nodes[Tier::database].size() == 4 ? 1 : 0;
    keys += static_cast<double>(result.run.hot_keys.size());
  }
  CHECK(apart / keys == near(15.0 * 14 * 13 / (16 * 16 * 16), 0.06));
}

TEST_CASE("Replicating spreads the reads, and a write reaches every copy") {
  const std::string replicate = "{ kind = 'replicate', copies = 4, spread = 'distinct' }";
  const RunResult reads = run_remedy(replicate);
  CHECK(metric(reads, "cache_skew") == within(0.06, 8.0 / 4));
  CHECK(metric(reads, "read_amplification") == 1);
  const RunResult mixed =
      run_remedy(replicate, {"workload.1.mix={ read = 0.99, write = 0.01 }", "database.service=0s"});
  CHECK(metric(mixed, "misses") == within(0.1, 4 * metric(mixed, "db_writes")));
  CHECK(metric(mixed, "stale_reads") == 0);
}

TEST_CASE("Chunking divides a value's time on the wire") {
  const Settings large{"workload.1.rate=10", "workload.1.size=4MiB", "cache.bandwidth=1000MiB",
                       "cache.service=0s"};
  CHECK(metric(run_remedy("{ kind = 'chunk', parts = 1 }", large), "latency_mean_ms") == Approx(4));
  CHECK(metric(run_remedy("{ kind = 'chunk', parts = 4, spread = 'distinct' }", large), "latency_mean_ms") ==
        Approx(1));
}

TEST_CASE("A local cache lets through one read a client in each TTL") {
  const RunResult result = run_remedy("{ kind = 'local-cache', ttl = '500ms' }");
  CHECK(metric(result, "reads") - metric(result, "local_hits") == near(10 * 4 / 0.5, 3));
  CHECK(metric(result, "hit_ratio") == 1);
}

TEST_CASE("Write-behind writes one total a period, however many increments come") {
  const RunResult result =
      run_remedy("{ kind = 'write-behind', every = '500ms' }", {"workload.1.mix={ increment = 1 }"});
  CHECK(metric(result, "db_queries") == 4 / 0.5 - 1);  // The sum at 4 s is past the end.
  CHECK(metric(result, "completed") == 8000);
}

TEST_CASE("A flush loses the increments that write-behind has not yet summed") {
  const RunResult result = run_remedy(
      "write-behind", {"workload.1.mix={ increment = 1 }", "event=[{ at = '1.25s', action = 'flush' }]"});
  CHECK(metric(result, "lost_increments") == near(2000 * 0.25, 1));
}

TEST_CASE("Increments stay at risk while the database refuses their total") {
  const RunResult result = run_remedy("write-behind", {"workload.1.mix={ increment = 1 }", R"(event=[
    { at = "0.5s", action = "restart", tier = "database", nodes = "all", downtime = "2s" },
    { at = "2.25s", action = "flush" }])"});
  CHECK(metric(result, "lost_increments") == near(2000 * 2.25, 1));
}

// The first total fails and opens the breaker for an hour, so no later total is sent.
TEST_CASE("A timeout that never fires does not put write-behind's last sum off until a breaker closes") {
  const RunResult result =
      run_remedy("write-behind",
                 {"workload.1.mix={ increment = 1 }", "clients.count=1", "clients.cache_timeout=1000h",
                  "clients.breaker={ failure_ratio = 1, queries = 1, cooldown = '1h' }",
                  "event=[{ at = '0.5s', action = 'fail', tier = 'database', nodes = 'all', share = 1 }]"});
  CHECK(metric(result, "db_queries") == 1);
}

TEST_CASE("A node that leaves takes its increments with it, unless it is migrated") {
  const Settings replaced{"workload.1.mix={ increment = 1 }", "cache.nodes=1",
                          "event=[{ at = '1.25s', action = 'replace', nodes = 1 }]"};
  CHECK(metric(run_remedy("write-behind", replaced), "lost_increments") == near(2000 * 0.25, 1));
  CHECK(
      metric(run_remedy("write-behind", {replaced[0], replaced[1], replaced[2], "event.1.rebalance=migrate"}),
             "lost_increments") == 0);
}

TEST_CASE("One counter's sums do not bring another's total up to date") {
  const RunResult result =
      run(kCelebrity, {"workload.1.mix={ reserve = 1 }", "workload.1.stock=2500",
                       "workload.1.keys=['post:1', 'other']", "workload.1.zipf=100", R"(hot_key=[
    { keys = ["post:1"], remedy = "write-behind" },
    { keys = ["other"], remedy = { kind = "write-behind", every = "10ms" } }])"});
  CHECK(metric(result, "oversold") == 1500);
}

TEST_CASE("Write-behind sells until its next sum, and salting sells the stock and no more") {
  const Settings sale{"workload.1.mix={ reserve = 1 }", "workload.1.stock=2500"};
  const RunResult behind = run_remedy("write-behind", sale);
  CHECK(metric(behind, "sold") == 4000);
  CHECK(metric(behind, "oversold") == 1500);
  const RunResult salted = run_remedy("salt", sale);
  CHECK(metric(salted, "sold") == 2500);
  CHECK(metric(salted, "oversold") == 0);
  CHECK(metric(salted, "refused_in_stock") > 0);
}

TEST_CASE("An isolated tenant takes its load to its own node from the time that is set") {
  const RunResult result =
      run(kCelebrity, {"cache=unset", "workload.1.keys=100",
                       "hot_key=[{ workload = 'fans', from = '2s', remedy = 'isolate' }]"});
  CHECK(sample_of(result, "db-hot-1", 1).requests == 0);
  CHECK(sample_of(result, "db-hot-1", 2).requests == 2000);
}

TEST_CASE("An isolated key goes back to the shared nodes while its own is ejected") {
  const Settings down{"event=[{ at = '1s', action = 'restart', nodes = ['cache-hot-1'], downtime = '2s' }]"};
  CHECK(hit_ratio_in(run_remedy("isolate", down), 1, 3) == 0);
  const RunResult ejected = run_remedy("isolate", {down[0], "event.1.eject_after=0s"});
  CHECK(hit_ratio_in(ejected, 2, 3) == 1);
  CHECK(sample_of(ejected, "cache-hot-1", 2).requests == 0);
  CHECK(sample_of(ejected, "cache-hot-1", 3).requests == 2000);
}

TEST_CASE("An isolated key has its copies like any other") {
  const Settings crash{"cache.copies=2", "event=[{ at = '1s', action = 'crash', nodes = ['cache-hot-1'] }]"};
  CHECK(metric(run_remedy("isolate", crash), "misses") == 0);
}

TEST_CASE("A join of shards moves none of an isolated tenant's rows") {
  const RunResult result =
      run(kCelebrity,
          {"cache=unset", "workload.1.keys=1000", "hot_key=[{ workload = 'fans', remedy = 'isolate' }]",
           "event=[{ at = '1s', action = 'join', tier = 'database', nodes = 8 }]"});
  CHECK(result.run.events.at(0).keys_moved.value_or(1) == 0);
  CHECK(metric(result, "migrated_items") == 0);
}

TEST_CASE("Detection finds the keys above its share after one period, and no others") {
  // Of 1,000 keys at an exponent of 1, the first three have 13.4%, 6.7% and 4.5%.
  const RunResult result =
      run(kCelebrity, {"workload=[{ name = 'k', rate = 10_000, keys = 1000, zipf = 1, shuffle = false }]",
                       "hot_key=[{ detect = { share = 0.055, every = '1s' }, remedy = 'isolate' }]"});
  REQUIRE(result.run.events.size() == 2);
  for (const EventRecord& event : result.run.events) {
    CHECK((event.name == "k:1" || event.name == "k:2"));
    CHECK(to_seconds(event.start) == 1);
  }
  CHECK(sample_of(result, "cache-hot-1", 2).requests == within(0.07, 10'000 * 0.13359 * 1.5));
}

TEST_CASE("Detection finds a key that is just above its share, among very many others") {
  const RunResult result = run(kCelebrity, {"duration=1500ms", R"(workload=[
    { rate = 510, arrivals = "constant", keys = ["post:1"] },
    { rate = 9490, arrivals = "constant", keys = 1_000_000, zipf = 0 }])",
                                            "hot_key=[{ detect = { share = 0.05 }, remedy = 'isolate' }]"});
  CHECK(result.run.events.size() == 1);
}

TEST_CASE("A detector's share is of requests, however many keys each reads") {
  // Each of 50 keys is in about a fifth of the reads.
  const RunResult result =
      run(kCelebrity, {"workload=[{ rate = 2000, keys = 50, zipf = 0, keys_per_read = 10 }]",
                       "hot_key=[{ detect = { share = 0.1 }, remedy = 'local-cache' }]"});
  CHECK(result.run.events.size() == 50);
}

TEST_CASE("A period too short to simulate is refused") {
  CHECK_THROWS_WITH(run_remedy("{ kind = 'write-behind', every = '1ns' }"), says("1ms"));
  CHECK_THROWS_WITH(run(kCelebrity, {"hot_key=[{ detect.every = '1ns', remedy = 'salt' }]"}), says("1ms"));
}

TEST_CASE("Write-behind's totals reach the replicas, as any other write does") {
  const RunResult result = run(R"(
    duration = "3s"
    workload = [{ rate = 100, arrivals = "constant", keys = ["views"], mix = { increment = 1 } }]
    cache = { nodes = 2 }
    database = { concurrency = 1, service = "100ms", replicas = { count = 1 } }
    hot_key = [{ keys = ["views"], remedy = { kind = "write-behind", every = "1s" } }])");
  CHECK(sample_of(result, "db-1-replica-1", 1).utilization == Approx(0.1));
}

TEST_CASE("A client that ejects an isolated key's node sends the key to the members") {
  const RunResult result = run(R"(
    duration = "4s"
    workload = [{ rate = 1000, keys = ["k"] }]
    cache.nodes = 4
    clients.ejection = { failures = 2, shared = true }
    hot_key = [{ keys = ["k"], remedy = "isolate" }]
    event = [{ at = "1s", action = "crash", nodes = ["cache-hot-1"] }])");
  CHECK(hit_ratio_in(result, 2, 4) == 1);
}

}  // namespace
}  // namespace stampede
