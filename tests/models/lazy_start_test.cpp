#include "models/simulation.hpp"
#include "models/warm_start/warm_start.hpp"
#include "tests/models/measures.hpp"

namespace stampede {
namespace {

/// The cache is just large enough to start lazily, and the run replaces about a fifth of its items.
constexpr std::string_view kLargeCache = R"(
  duration = "4s"
  workload = [{ name = "users", rate = 25_000, keys = 600_000, zipf = 0.7, key_pattern = "user:$id" }]
  cache = { nodes = 4, capacity = 40_000 }
  database = { service = "1ms" }
)";

RunResult run_large_cache(const Settings& settings, bool is_lazy) {
  Scenario scenario = load_scenario(source_of(kLargeCache, settings));
  scenario.model.may_start_lazily = is_lazy;
  REQUIRE((warm_start_work(scenario.model).untouched_items > 0) == is_lazy);
  return Experiment(scenario).run({.with_control = false});
}

TEST_CASE("A lazy warm start agrees with one that lists every item", "[release]") {
  const Settings settings = GENERATE(
      Settings{"workload.1.rate=100_000"},
      Settings{"workload.1.mix={ read = 0.7, write = 0.2, delete = 0.1 }"},
      Settings{"workload.1.mix={ read = 0.7, write = 0.3 }", "clients.write_policy=update", "cache.ttl=12s"},
      Settings{"cache.capacity=80MB", "workload.1.size={ kind = 'lognormal', p50 = '1KiB', p99 = '8KiB' }"},
      Settings{"cache.capacity=unset", "cache.ttl=15s", "cache.ttl_jitter=0.3"},
      Settings{"cache.copies=2", "event=[{ at = '1s', action = 'crash', nodes = 1 }]"},
      Settings{"cache.partitioner=modulo", "event=[{ at = '1s', action = 'join', nodes = 1 }]"},
      Settings{"event=[{ at = '1s', action = 'join', nodes = 1, rebalance = { kind = 'migrate', rate = "
               "15_000 } }]"},
      Settings{"cache.partitioner=redis-cluster", "workload.1.mix={ read = 0.9, delete = 0.1 }",
               "event=[{ at = '500ms', action = 'join', nodes = 2, every = '1s', rebalance = { kind = "
               "'migrate', rate = 30_000 } }]"},
      Settings{"cache.partitioner=redis-cluster", "cache.capacity=unset", "cache.ttl=20s",
               "event=[{ at = '1s', action = 'leave', nodes = 1, rebalance = { kind = 'migrate', rate = "
               "30_000 } }]"},

      Settings{"event=[{ at = '1s', action = 'restart', nodes = 1, downtime = '1s', keep_data = true }]"},
      Settings{"hot_key=[{ workload = 'users', remedy = { kind = 'replicate', copies = 2 } }]"},
      Settings{"hot_key=[{ workload = 'users', remedy = { kind = 'isolate', nodes = 2 } }]"},
      Settings{"workload=[{ rate = 20_000, keys = 600_000, zipf = 0.7, key_pattern = 'k$id' }, "
               "{ rate = 9000, keys = 300_000, zipf = 0, key_pattern = 'k$id' }]"},
      Settings{"cache=unset", "clients.count=3", "clients.local_cache={ capacity = 20_000 }"});
  INFO(settings.back());
  const RunResult lazy = run_large_cache(settings, true);
  const RunResult full = run_large_cache(settings, false);
  // One window's hit ratio has a standard error of 0.003, so this is closer than two seeds would be.
  for (std::size_t i = 0; i < 4; ++i)
    CHECK(hit_ratio_in(lazy, i, i + 1) == near(hit_ratio_in(full, i, i + 1), 0.003));
  CHECK(count_in(lazy, Count::migrated, 0, 4) == within(0.03, count_in(full, Count::migrated, 0, 4)));
  CHECK(count_in(lazy, Count::stale_reads, 0, 4) == near(count_in(full, Count::stale_reads, 0, 4), 10));
  if (!lazy.model.cache) return;
  for (const std::size_t window : {0, 3}) {
    CHECK(static_cast<double>(sample_of(lazy, "cache-1", window).items) ==
          within(0.03, static_cast<double>(sample_of(full, "cache-1", window).items)));
  }
}

TEST_CASE("A lazy migration that overflows its targets errs on the safe side", "[release]") {
  // Migrated items are evicted before listed ones, even those that modulo has left behind. These take a tenth
  // of the room, and with a zipf of 0.7 a tenth less room costs about 3% of the hits.
  const Settings settings{
      "cache.partitioner=modulo",
      "event=[{ at = '1s', action = 'leave', nodes = 1, rebalance = { kind = 'migrate', rate = 80_000 } }]"};
  const RunResult lazy = run_large_cache(settings, true);
  const RunResult full = run_large_cache(settings, false);
  CHECK(hit_ratio_in(full, 1, 4) - hit_ratio_in(lazy, 1, 4) == near(0.008, 0.008));
  CHECK(count_in(lazy, Count::migrated, 0, 4) == within(0.03, count_in(full, Count::migrated, 0, 4)));
}

/// At this rate the cache remembers its keys for about 40 s, so a run of 4 s leaves the younger half
/// unrecorded.
Recording record_slowly(Settings settings, bool leaves_unrecorded, bool takes_shortcuts = true) {
  settings.insert(settings.begin(), "workload.1.rate=8000");
  Scenario scenario = load_scenario(source_of(kLargeCache, settings));
  scenario.model.may_leave_uses_unrecorded = leaves_unrecorded;
  const Experiment experiment(scenario);
  return simulate({.model = experiment.model(),
                   .key_sample = experiment.key_sample(),
                   .cluster_state = experiment.cluster_state(),
                   .takes_shortcuts = takes_shortcuts});
}

TEST_CASE(
    "Leaving hits unrecorded changes no result, on either side of the point where eviction reaches them") {
  // The new keys replace from a tenth of the cache to all of it, and the unrecorded items are about 60%.
  const int rate = GENERATE(1000, 10'000, 14'000, 18'000, 50'000);
  CAPTURE(rate);
  const Settings flood{
      fmt::format(
          "workload=[{{ rate = 8000, keys = 600_000, zipf = 0.7, mix = {{ read = 0.9, write = 0.1 }} }}, "
          "{{ rate = {}, keys = 1e9, zipf = 0, from = '1ms' }}]",
          rate),
      "database.concurrency=1000"};
  CHECK(record_slowly(flood, true).total.counts == record_slowly(flood, false).total.counts);
}

TEST_CASE("An item that surely lasts is one that the full search finds unexpired") {
  const Settings settings =
      GENERATE(Settings{"cache.ttl=20s", "cache.ttl_jitter=0.1"},
               Settings{"cache.ttl=30s", "workload.1.mix={ read = 0.8, delete = 0.2 }"},
               Settings{"cache.ttl=2m", "cache.ttl_jitter=0.5", "workload.1.mix={ read = 0.8, write = 0.2 }",
                        "clients.write_policy=update"});
  CHECK(record_slowly(settings, true).total == record_slowly(settings, true, false).total);
}

TEST_CASE("Counting hits on untouched items early changes no result") {
  const Experiment experiment(load_scenario(
      source_of(kLargeCache, {"duration=2s", "cache.ttl=15s", "workload.1.mix={ read = 0.9, write = 0.1 }",
                              "clients.timeout=100ms"})));
  const auto record = [&](bool takes_shortcuts) {
    return simulate({.model = experiment.model(),
                     .key_sample = experiment.key_sample(),
                     .cluster_state = experiment.cluster_state(),
                     .takes_shortcuts = takes_shortcuts});
  };
  REQUIRE(warm_start_work(experiment.model()).untouched_items > 0);
  const Recording quick = record(true);
  const Recording slow = record(false);
  for (const Count count : {Count::hits, Count::stale_reads, Count::db_queries})
    CHECK(quick.total.counts(count) == slow.total.counts(count));
  CHECK(quick.total.latency->mean_ms == Approx(slow.total.latency->mean_ms).epsilon(1e-12));
}

TEST_CASE("A cache of ten billion items starts at once, with the hit ratio of the share that fits",
          "[theory]") {
  const RunResult result = run(kLargeCache, {"duration=1s", "workload.1.keys=40_000_000_000",
                                             "workload.1.zipf=0", "cache.capacity=2_500_000_000"});
  CHECK(metric(result, "hit_ratio") == near(0.25, 0.01));
}

TEST_CASE("A migration of billions of items lists none, and loses none", "[theory]") {
  const RunResult result = run(
      kLargeCache,
      {"duration=1s", "workload.1.keys=4_000_000_000", "workload.1.zipf=0", "cache.capacity=unset",
       "cache.partitioner=redis-cluster",
       "event=[{ at = '0s', action = 'join', nodes = 1, rebalance = { kind = 'migrate', rate = 50_000 } }]"});
  CHECK(metric(result, "migrated_items") == near(50'000, 100));
  CHECK(metric(result, "misses") == 0);
}

TEST_CASE("An untouched item that is deleted does not come back", "[theory][release]") {
  // Every key is cached at 0 s. From then on each is deleted once a second, and read once in 20 s.
  const RunResult result =
      run(kLargeCache, {"cache.capacity=unset", "duration=2s", "database.concurrency=1000",
                        "workload=[{ rate = 7500, keys = 150_000, zipf = 0, key_pattern = 'k$id' }, "
                        "{ rate = 150_000, keys = 150_000, zipf = 0, key_pattern = 'k$id', from = '1ms', "
                        "mix = { delete = 1 } }]"});
  const double settled = 0.05 / 1.05;
  const double expected = settled + (1 - settled) * (std::exp(-1.05) - std::exp(-2.1)) / 1.05;
  CHECK(hit_ratio_in(result, 1, 2) == near(expected, 0.02));
}

TEST_CASE("A policy other than LRU cannot start lazily if it evicts") {
  const Model model = load_scenario(source_of(kLargeCache, {"cache.eviction=fifo"})).model;
  CHECK(warm_start_work(model).is_slowed_by_eviction);
  CHECK(warm_start_work(model).listed_items == 160'000);
}

}  // namespace
}  // namespace stampede
