#include "results/text/findings.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

std::string finding_on(std::string_view topic, const Settings& settings) {
  const std::string_view toml = R"(
    duration = "4s"
    workload = [{ rate = 3000, keys = 10_000, zipf = 0 }]
    cache.nodes = 8)";
  std::string text;
  for (const Finding& finding : findings_of(run(toml, settings)))
    text += finding.topic == topic ? finding.text : "";
  return text;
}

TEST_CASE("The findings say nothing of the balance of nodes that are nearly idle") {
  CHECK(finding_on("balance", {"workload.1.zipf=2"}).empty());
}

TEST_CASE("The findings tell a hot key from an uneven ring") {
  CHECK_THAT(finding_on("balance", {"cache.partitioner=jump", "cache.service=1.5ms"}), says("balanced"));
  CHECK_THAT(finding_on("balance", {"cache.partitioner.vnodes=1", "cache.service=700us"}),
             says("more vnodes"));
  CHECK_THAT(finding_on("balance", {"workload.1.zipf=2", "workload.1.shuffle=false", "cache.service=350us"}),
             says("hot key") && says("workload-1:1"));
}

TEST_CASE("A hot key's share of its node is counted, also when a remedy starts in the middle of the run") {
  // For half of the run the node gets all 1,000 reads a second of the key, and then almost none. It also gets
  // an eighth of the other 80 a second, so the key is 2,000 of 2,040 requests.
  const std::string text = finding_on(
      "balance", {"workload=[{ rate = 1000, arrivals = 'constant', keys = ['star'] }, { rate = 80, keys = "
                  "10_000, zipf = 0 }]",
                  "clients.count=1", "cache.service=900us",
                  "hot_key=[{ keys = ['star'], from = '2s', remedy = 'local-cache' }]"});
  CHECK_THAT(text, says("\"star\" is 98.") || says("\"star\" is 97."));
}

TEST_CASE(
    "A database of one shard gets no advice on placement, and its replicas are named if they are busiest") {
  // The primary serves 700 writes a second, and each replica those and 150 reads, at 1 ms of the
  // node for each.
  const std::string text = finding_on(
      "balance", {"cache=unset", "workload.1.rate=1000", "workload.1.mix={ read = 0.3, write = 0.7 }",
                  "database={ concurrency = 2, service = '2ms', replicas.count = 2 }"});
  CHECK_THAT(text, says("busiest database node is the replica") && !says("vnodes") && !says("skew"));
}

TEST_CASE("A partitioner that has no vnodes is not told to add some") {
  CHECK_THAT(finding_on("balance", {"cache.partitioner=jump", "workload.1.keys=200", "cache.nodes=40"}),
             !says("vnodes"));
}

TEST_CASE("The age of stale values is called a bound") {
  CHECK_THAT(finding_on("staleness", {"workload.1.keys=1", "workload.1.mix={ read = 0.99, write = 0.01 }",
                                      "clients.local_cache={ ttl = '1s' }"}),
             says("upper bound"));
}

TEST_CASE("The findings name a saturated node, with its start and length") {
  CHECK_THAT(finding_on("saturation", {"event=[{ at = '1s', action = 'slow', nodes = 1, factor = 1000 }]"}),
             says("cache-8 is saturated from 1 s for 3 s"));
}

TEST_CASE("A second outage is described with its own figures") {
  const std::string outages =
      "event=[{ at = '2s', action = 'fail', nodes = 'all', share = 1, duration = '3s' },"
      "{ at = '15s', action = 'fail', nodes = 'all', share = 1, duration = '1s' }]";
  CHECK_THAT(
      finding_on("harm", {"duration=25s", "cache=unset", "clients.network=0s", outages}),
      says("From 2 s to 5 s, 100% of requests fail") && says("From 15 s to 16 s, 100% of requests fail"));
}

TEST_CASE("The findings name the users' retries where these sustain a collapse") {
  std::string text;
  for (const Finding& finding : findings_of(run(example("worker-pool", {"duration=25s"}))))
    text += finding.text;
  CHECK_THAT(text, says("sustains the collapse") && says("by users"));
}

TEST_CASE("After a failover, the replica owns the keys that its primary had") {
  const RunResult result = run(example("redis-failover"));
  const auto& before = result.run.ownership.front().shares.at(1);
  const auto& after = result.run.ownership.back().shares.at(1);
  CHECK(result.run.final_state.nodes.at(before.node).name == "cache-2");
  CHECK(result.run.final_state.nodes.at(after.node).name == "cache-2-replica-1");
  CHECK(after.keys == before.keys);
}

TEST_CASE("A node that is marked down does not make the others look skewed") {
  CHECK_THAT(finding_on("balance", {"cache.nodes=['a', 'b', { name = 'c', down = true }]",
                                    "cache.partitioner=rendezvous", "cache.service=400us"}),
             says("out of a possible 2") && says("balanced"));
}

TEST_CASE("A user's request and its attempt are one request in flight") {
  // By Little's law, 3,000 requests a second that each take 0.2 s keep 600 in flight.
  const RunResult result = run(R"(
    duration = "4s"
    workload = [{ rate = 3000, keys = 100 }]
    users.timeout = "1s"
    clients.work = "200ms"
    cache.nodes = 1)");
  CHECK(result.run.steps[3].in_flight == near(600, 100));
}

TEST_CASE("The findings say when copies collide") {
  CHECK_THAT(finding_on("copies", {"workload.1.keys=['{a}']", "cache.partitioner=redis-cluster",
                                   "hot_key=[{ keys = ['{a}'], remedy = 'replicate' }]"}),
             says("4 copies landed on 1 node") && says("hash tag"));
}

}  // namespace
}  // namespace stampede
