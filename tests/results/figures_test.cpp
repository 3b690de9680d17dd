#include <cmath>

#include "models/fluid/fluid_recorder.hpp"
#include "studies/run/experiment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

constexpr std::string_view kMostlyWrites = R"(
  duration = "2s"
  workload = [{ rate = 5000, keys = 1000, mix = { read = 0.2, write = 0.8 } }]
  database = { concurrency = 16, service = "8ms", write_service = "500us" }
)";

/// The cache holds half of the keys, which are equally popular.
constexpr std::string_view kHalfHits = R"(
  duration = "4s"
  workload = [{ rate = 5000, keys = 2000, zipf = 0 }]
  cache = { nodes = 1, capacity = 1000 }
)";

constexpr std::string_view kOneJoins = R"(
  duration = "2s"
  workload = [{ rate = 100, keys = 2000, zipf = 0 }]
  cache = { nodes = 4, partitioner = { kind = "ring", vnodes = 1 } }
  event = [{ at = "1s", action = "join", nodes = 1 }]
)";

std::vector<NodeId> owners_at(Time time, const Settings& settings) {
  const ClusterState state = Experiment(load_scenario(source_of(kOneJoins, settings))).state_at(time);
  std::vector<NodeId> owners(200);
  for (std::size_t i = 0; i < owners.size(); ++i)
    owners[i] = state.shard_maps[Tier::cache]->owner(std::to_string(i));
  return owners;
}

TEST_CASE("The database's capacity is its concurrency over the mean service of its queries") {
  const auto [settings, capacity] = GENERATE(table<Settings, double>({
      {Settings{}, 16 / (0.2 * 0.008 + 0.8 * 0.0005)},
      {{"workload.1.database={ service = '1ms', write_service = '2ms' }"}, 16 / (0.2 * 0.001 + 0.8 * 0.002)},
      {{"database.replicas={ count = 2, reads = false }"}, 16 / (0.2 * 0.008 + 0.8 * 0.0005)},
      // Each replica takes half of the reads, and applies every write.
      {{"database.replicas.count=2"}, 16 / (0.1 * 0.008 + 0.8 * 0.0005)},
      // The load test holds for queries of 8 ms, and these take 2 ms on average.
      {{"database.throughput=[[16, 1500]]"}, 4 * 1500},
  }));
  CAPTURE(settings);
  const Experiment experiment(load_scenario(source_of(kMostlyWrites, settings)));
  CHECK(experiment.run().run.windows[1].database_capacity() == near(capacity, 0.07 * capacity));
  CHECK(experiment.flow({}).run.windows[1].database_capacity() == near(capacity, 0.01 * capacity));
}

TEST_CASE("A read that asks no cache is neither a hit nor a miss") {
  const Settings settings = GENERATE(
      Settings{"event=[{ at = '0s', action = 'throttle', share = 0.3 }]"},
      Settings{"clients={ count = 1, workers = 5, queue_limit = 0 }"},
      Settings{
          "workload=[{ rate = 2000, keys = 2000, zipf = 0 }, { rate = 3000, keys = 9, cache = false }]"});
  CAPTURE(settings);
  const Experiment experiment(load_scenario(source_of(kHalfHits, settings)));
  for (const Summary& summary : {experiment.run().summary, experiment.flow({}).summary}) {
    CHECK(summary.number("hit_ratio").value_or(0) == near(0.5, 0.03));
    CHECK(summary.number("reads").value_or(0) == near(20'000, 600));
    CHECK(summary.number("misses").value_or(0) / summary.number("hits").value_or(0) == near(1, 0.1));
  }
}

TEST_CASE("Over the seeds, a node that joins a ring with one point takes a share that is Beta(1, n)") {
  constexpr int kSeeds = 60;
  double sum = 0;
  double squares = 0;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const double moved = metric(run(kOneJoins, {"seed=" + std::to_string(seed)}), "keys_moved");
    sum += moved;
    squares += moved * moved;
  }
  CHECK(sum / kSeeds == near(0.2, 0.06));
  CHECK(std::sqrt(squares / kSeeds - std::pow(sum / kSeeds, 2)) == near(std::sqrt(4.0 / (25 * 6)), 0.05));
}

TEST_CASE("A seed draws a placement only for generated names under a general partitioner") {
  const std::string named = "cache.nodes=['cache-1', 'cache-2', 'cache-3', 'cache-4']";
  const std::string come_back =
      "event=[{ at = '0.5s', action = 'leave', nodes = 1 }, { at = '1s', action = 'join', nodes = "
      "['cache-4'] }]";
  for (const PartitionerKind& kind : partitioner_kinds()) {
    CAPTURE(kind.name);
    const std::string chosen = "cache.partitioner=" + std::string(kind.name);
    const std::vector<NodeId> first = owners_at(Time{}, {chosen});
    const std::vector<NodeId> second = owners_at(Time{}, {chosen, "seed=2"});
    CHECK(owners_at(Time{}, {chosen, named, "seed=2"}) == first);
    CHECK((second != first) == kind.is_general);
    if (kind.is_general) CHECK(owners_at(kNever, {chosen, "seed=2", come_back}) == second);
  }
}

TEST_CASE("The summary adds up what the events move, and gives the skew of the keys at the end") {
  const RunResult grown = run(kOneJoins, {"cache.partitioner=jump",
                                          "event=[{ at = '0.5s', action = 'join', nodes = 1 }, { at = '1s', "
                                          "action = 'join', nodes = [{ name = 'big', weight = 5 }] }]"});
  CHECK(metric(grown, "keys_moved") == near(0.2 + 0.5, 0.04));
  CHECK(metric(grown, "traffic_moved") == near(0.2 + 0.5, 0.04));
  CHECK(metric(grown, "cache_key_skew") == near(0.5 * 6, 0.2));

  const Experiment still(load_scenario(source_of(kOneJoins, {"cache.partitioner=jump", "event=unset"})));
  const Summary summary = still.run({.records_nodes = false}).summary;
  CHECK(summary.number("keys_moved") == 0);
  CHECK(summary.number("cache_key_skew").value_or(0) == near(1, 0.1));
}

TEST_CASE("A database's replica is in another zone than its primary, also where only the nodes have zones") {
  const RunResult result =
      run(kMostlyWrites, {"database.replicas.count=1",
                          "database.nodes=[{ name = 'x', zone = 'a' }, { name = 'y', zone = 'b' }]"});
  CHECK(result.node(result.node(0).replicas.at(0)).zone == "b");
}

}  // namespace
}  // namespace stampede
