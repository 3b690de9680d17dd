#include <string>

#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// The database serves 20 queries a second, so it would need 25 s for the 500 keys. Without queues they are
/// all cached within 4 s, as the chance that a key has not been asked for by then is e^-16.
constexpr const char* kColdCache = R"(
  duration = "6s"
  start = "cold"
  warmup = "4s"
  workload = [{ rate = 2000, keys = 500, zipf = 0 }]
  clients = { count = 1, timeout = "250ms" }
  cache.nodes = 1
  database = { concurrency = 1, service = "50ms" })";

TEST_CASE("A warm-up fills a cold cache, whatever would queue") {
  const std::string limit =
      GENERATE("seed=2", "clients.workers=4", "clients.connections=1", "database.queue_limit=0",
               "database.throughput=[[1, 20], [8, 10]]", "database.bandwidth=20KB", "clients.breaker={}");
  CAPTURE(limit);
  const RunResult result = run(kColdCache, {limit});
  CHECK(metric(result, "misses") == 0);
  CHECK(metric(result, "failed") == 0);
  CHECK(result.analysis.verdict == Verdict::healthy);
}

TEST_CASE("The queues are back after a warm-up") {
  CHECK(run(kColdCache, {"cache.capacity=100"}).analysis.verdict == Verdict::overloaded);
}

TEST_CASE("An event in a warm-up without queues is refused, unless it is at 0 s") {
  CHECK_THROWS_WITH(run(kColdCache, {"event=[{ at = '2s', action = 'flush' }]"}), says("`warmup`"));
  CHECK(metric(run(kColdCache, {"event=[{ at = '0s', action = 'flush' }]"}), "misses") == 0);
}

TEST_CASE("Slowdowns that the clock cannot count are refused") {
  const std::string slow = "{ at = '4s', action = 'slow', tier = 'database', nodes = 1, factor = 1e9 }";
  CHECK_THROWS_WITH(run(kColdCache, {"event=[" + slow + ", " + slow + "]"}), says("1e+18 times"));
  // Each query takes 1.6 years, and thousands are queued.
  CHECK_THROWS_WITH(run(kColdCache, {"event=[" + slow + "]", "cache.capacity=1"}), says("decades"));
}

}  // namespace
}  // namespace stampede
