#include <fmt/core.h>

#include "tests/models/measures.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/draft.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// Nothing lasts longer than 6 s, so the end of a run has forgotten how it began.
constexpr const char* kSteadyScenarios = R"(
  duration = '24s'
  [[workload]]
  name = 'a'
  key_pattern = 'k$id'
  <rate = 12_000|rate = 12_000|arrivals = { kind = 'closed', users = 30<|, think = '1ms'> }>
  keys = <8000|30_000>
  zipf = <0|0.6|0.9>
  size = '2KiB'
  <|mix = { read = 0.8, write = 0.15, delete = 0.05 }|mix = { read = 0.9, increment = 0.1 }>
  <|[[workload]]
    key_pattern = '<k|k|j>$id'
    rate = 5000
    keys = <8000|30_000>
    zipf = <0|0.9>
    <|mix = { write = 1 }|mix = { read = 0.5, write = 0.5 }>
    cache = { <ttl = '1s'|ttl = '6s'|fill = false> }>
  [clients]
  count = <1|3|60>
  <|write_policy = 'update'>
  <||local_cache = { capacity = <300|3000>, ttl = '<1s|3s>' }>
  [cache]
  nodes = 3
  <|capacity = <1500|'3MiB'>
    eviction = '<lru|lru|lru|fifo|clock|sieve|s3fifo>'>
  ttl = '<2s|4s>'
  <|ttl_jitter = 0.9|grace = '1s'>
  <||copies = 2>
  [database]
  service = '2ms'
  concurrency = 500
  <||[[hot_key]]
    workload = 'a'
    remedy = { kind = <'replicate'|'salt', copies = 2|'chunk', parts = 2|'write-behind'|'local-cache', ttl = '1s'|'isolate'> }>
)";

/// Fills take no time, as the formulas assume.
constexpr std::string_view kUniformKeys = R"(
  duration = "2s"
  workload = [{ name = "w", rate = 20_000, keys = 20_000, zipf = 0, key_pattern = "k$id" }]
  clients = { network = "0s", count = 1 }
  cache = { nodes = 4, service = "0s", ttl = "4s" }
  database = { service = "0s" }
)";

}  // namespace

TEST_CASE("The first seconds of a random scenario are like the end of a long run", "[release]") {
  const std::string scenario = Draft(GENERATE(range(0, 40))).filled(kSteadyScenarios);
  INFO(scenario);
  const RunResult result = run(scenario);
  // The first second has 6,000 reads or more, so the standard error of its hit ratio is below 0.007.
  CHECK(hit_ratio_in(result, 0, 1) == near(hit_ratio_in(result, 16, 24), 0.025));
  CHECK(hit_ratio_in(result, 1, 4) == near(hit_ratio_in(result, 16, 24), 0.02));
}

TEST_CASE("A closed loop starts at the rate that it settles at", "[theory]") {
  // Ten users who wait 5 ms for each miss make 2,000 misses a second. A key that is read at the rate r misses
  // at r / (1 + 4 r), so 20,000 keys do that at r = 1/6, where the hit ratio is 4 r / (1 + 4 r).
  const RunResult result =
      run(kUniformKeys, {"workload.1.rate=unset", "workload.1.arrivals={ kind = 'closed', users = 10 }",
                         "database.service=5ms", "cache.service=1us"});
  CHECK(metric(result, "hit_ratio") == near(0.4, 0.025));
}

TEST_CASE("Each replica of a key starts with its share of the reads", "[theory]") {
  // Each of four copies is read once in a TTL.
  const RunResult result =
      run(kUniformKeys, {"hot_key=[{ workload = 'w', remedy = { kind = 'replicate', copies = 4 } }]"});
  CHECK(hit_ratio_in(result, 0, 1) == near(0.5, 0.015));
}

TEST_CASE("A tier starts with no hits behind one client whose own cache outlasts it", "[theory][release]") {
  // The client misses each key once in 5 + 1 seconds, and by then the tier's item has expired.
  const RunResult result = run(kUniformKeys, {"clients.local_cache={ capacity = 20_000, ttl = '5s' }"});
  CHECK(count_in(result, Count::db_queries, 0, 1) == within(0.06, 20'000 / 6.0));
}

TEST_CASE("A key has its writer's size from the start", "[theory]") {
  // A quarter of the keys fit at the writer's size, and an eighth would at the reader's.
  const RunResult result =
      run(kUniformKeys,
          {"cache.ttl=never", "cache.capacity=1250KiB",
           "workload=[{ rate = 20_000, keys = 20_000, zipf = 0, key_pattern = 'k$id', size = '2KiB' },"
           "{ rate = 1, keys = 20_000, key_pattern = 'k$id', size = '1KiB', mix = { write = 1 } }]"});
  for (const std::size_t i : {0, 1}) CHECK(hit_ratio_in(result, i, i + 1) == near(0.25, 0.01));
}

TEST_CASE("Expired items give up their room, whether or not the start lists them", "[theory][release]") {
  // Items that last 1 s take 20,000 places at any time, and the lasting ones fit in the rest.
  const int lasting = GENERATE(20'000, 200'000);
  const RunResult result = run(
      kUniformKeys,
      {"cache.ttl=never", "duration=6s", "cache.nodes=1",
       fmt::format("cache.capacity={}", lasting * 1.03 + 22'000),
       fmt::format("workload=[{{ rate = 20_000, keys = 1_000_000_000, zipf = 0, cache = {{ ttl = '1s' }} }},"
                   "{{ rate = 2000, keys = {}, zipf = 0 }}]",
                   lasting)});
  CHECK(result.run.workload_totals.at(1).counts(Count::hits) ==
        result.run.workload_totals.at(1).counts(Count::reads));
}

}  // namespace stampede
