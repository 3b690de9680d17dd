#include <cmath>

#include "tests/examples/lessons.hpp"
#include "tests/support/catch.hpp"

namespace stampede::lessons {
namespace {

TEST_CASE("Users who retry keep the workers busy after the cache has refilled", "[release]") {
  const RunResult result = run(example("worker-pool"));
  CHECK(verdict(result) == "metastable");
  const Counts late = sum_over(result.run, {50, 60});
  CHECK(failing(late) == 1);
  CHECK(hitting(late) > 0.9);
}

TEST_CASE("A worker pool recovers with a short queue, a retry budget or room for every retry", "[release]") {
  const std::string defence =
      GENERATE("clients.queue_limit=100", "users.retry.budget=0.1", "clients.workers=16");
  CHECK(failing(sum_over(run(example("worker-pool", {defence})).run, {25, 60})) == 0);
}

TEST_CASE("A hedge takes the slow lookups out of a page's latency", "[release]") {
  // One lookup in 1,000 takes over 100 ms, so 1 - 0.999^50 = 4.9% of pages do.
  CHECK(metric(run(example("hedged-reads")), "latency_p99_ms") > 100);

  // A hedged lookup takes at most 2 ms plus a second lookup, which is under 1.2 ms in 99 cases of 100.
  const RunResult hedged = run(example("hedged-reads", {"clients.hedge_after=2ms"}));
  CHECK(metric(hedged, "latency_p99_ms") < 3.3);
  // With the round trip, a service of over 1.8 ms is hedged. Between p99 and p999 that is at the normal
  // quantile 2.326 + 0.764 log(1.8) / log(100) = 2.424, which leaves 0.77% above it.
  CHECK(metric(hedged, "hedges") / (50 * metric(hedged, "reads")) == near(0.0077, 0.0007));
}

TEST_CASE("A dead master's reads miss until the promotion, and all reads do under full coverage",
          "[release]") {
  const RunResult result = run(example("redis-failover"));
  const double normal = hitting(sum_over(result.run, {0, 5}));
  CHECK(hitting(sum_over(result.run, {5, 20})) == near(normal * 5 / 6, 0.015));
  CHECK(hitting(sum_over(result.run, {20, 21})) < 0.01);
  CHECK(failing(sum_over(result.run, {20, 21})) == near(1 - 2000.0 / 6000, 0.04));
  CHECK(verdict(result) == "recovered");

  CHECK(metric(run(example("redis-failover", {"cache.failover.full_coverage=false"})), "failed") == 0);
  CHECK(verdict(run(example("redis-failover", {"cache.replicas=unset"}))) == "overloaded");
}

}  // namespace
}  // namespace stampede::lessons
