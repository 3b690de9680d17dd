#include <cmath>

#include "tests/examples/lessons.hpp"
#include "tests/support/catch.hpp"

// Each test checks an incident's mechanism and then its fix. The expected values are worked out from the
// example's own settings. None is a published figure, because the examples' sizes are guesses.

namespace stampede::lessons {
namespace {

double failing_in(const RunResult& result, Windows seconds) { return failing(sum_over(result.run, seconds)); }

/// Returns the share of one workload's requests that failed in these seconds.
double failing_in(const RunResult& result, Windows seconds, std::string_view workload) {
  const auto id = static_cast<WorkloadId>(workload_id(result, workload));
  double failed = 0;
  double requests = 0;
  for (std::size_t second = seconds.first; second < seconds.last; ++second) {
    const Counts& counts = result.run.outcomes(second, id).counts;
    failed += counts(Count::failed);
    requests += counts(Count::requests);
  }
  return failed / requests;
}

TEST_CASE("Slack 2022: scatter queries keep the cache empty until boots are throttled", "[release]") {
  const RunResult unfixed =
      run(example("incident-slack-2022", {"event.throttle-boots=unset", "event.fix-query=unset"}));
  CHECK(verdict(unfixed) == "metastable");
  // A quarter of the keys are lost, so 1 - 0.75^10 = 94% of boots need the database.
  CHECK(failing_in(unfixed, {100, 120}, "boot") > 0.9);
  CHECK(failing_in(unfixed, {100, 120}, "connected") > 0.05);

  const RunResult fixed = run(example("incident-slack-2022"));
  CHECK(failing_in(fixed, {40, 45}, "connected") == 0);
  CHECK(failing_in(fixed, {45, 120}) == 0);

  const Settings never_scatters{"event.throttle-boots=unset", "event.fix-query.at=0s"};
  CHECK(metric(run(example("incident-slack-2022", never_scatters)), "failed") == 0);
}

TEST_CASE("Facebook 2010: deleting on errors outlasts the bad value, until the site is off", "[release]") {
  Settings no_fix{"event.let-back-in=unset", "event.site-off=unset"};
  const RunResult unfixed = run(example("incident-facebook-2010", no_fix));
  CHECK(verdict(unfixed) == "metastable");
  // Each query that the database accepts deletes the key when it times out, and stores it when it is
  // answered. The two happen equally often, so the key is absent for half of the time.
  CHECK(failing_in(unfixed, {15, 50}) == near(0.5, 0.03));

  no_fix.emplace_back("clients.delete_on_error=false");
  CHECK(failing_in(run(example("incident-facebook-2010", no_fix)), {11, 50}) == 0);

  const RunResult fixed = run(example("incident-facebook-2010"));
  CHECK(verdict(fixed) == "recovered");
  CHECK(failing_in(fixed, {40, 50}) == 0);
}

TEST_CASE("Wikimedia 2013: one silent node holds every worker, until it is taken out", "[release]") {
  const RunResult fixed = run(example("incident-wikimedia-2013"));
  const Counts outage = sum_over(fixed.run, {15, 30});
  CHECK(failing(outage) == 1);
  CHECK(outage(Count::failed_hits) > 0);
  CHECK(metric(fixed, "db_saturated_s") == 0);
  CHECK(failing_in(fixed, {40, 70}) == 0);

  Settings no_fix{"event.link-lost.eject_after=never"};
  CHECK(verdict(run(example("incident-wikimedia-2013", no_fix))) == "overloaded");
  no_fix.emplace_back("clients.ejection={failures=3,probe=true}");
  CHECK(metric(run(example("incident-wikimedia-2013", no_fix)), "failed") == 0);
}

TEST_CASE("Wikimedia 2020: a node flaps once in each probe delay, until it is firewalled", "[release]") {
  // One flap is the delay of 3 s and its jitter of 0.8 s, about 1 s for the queue to grow as long as the
  // timeout, and that timeout.
  const RunResult unfixed = run(example("incident-wikimedia-2020", {"event.firewall=unset"}));
  CHECK(static_cast<double>(unfixed.run.ejections.size()) == near(75 / 5.8, 2));
  CHECK(failing_in(unfixed, {50, 80}) > 0.01);

  const RunResult fixed = run(example("incident-wikimedia-2020"));
  CHECK(verdict(fixed) == "recovered");
  CHECK(failing_in(fixed, {50, 80}) == 0);

  const Settings slow_probes{"event.firewall=unset", "clients.ejection.retry_after=60s",
                             "clients.ejection.jitter=[0, 0]"};
  CHECK(run(example("incident-wikimedia-2020", slow_probes)).run.ejections.size() == 2);
}

TEST_CASE("Wikimedia 2021: without fills the cache drains in one TTL, and a peak then fails", "[release]") {
  const RunResult fixed = run(example("incident-wikimedia-2021"));
  const ZipfReads reads({.rate = 2000, .keys = 5000, .zipf = 0.9});
  CHECK(hitting(sum_over(fixed.run, {0, 5})) == near(reads.ttl_hit_ratio(14), 0.015));
  CHECK(hitting(sum_over(fixed.run, {20, 45})) == 0);
  CHECK(failing_in(fixed, {0, 30}) < 0.001);
  CHECK(failing_in(fixed, {46, 70}) == 0);

  const RunResult unfixed = run(example("incident-wikimedia-2021", {"event.fix=unset"}));
  CHECK(failing_in(unfixed, {35, 70}) == near(1 - 2200.0 / 2400, 0.015));
}

TEST_CASE("Twitter 2016: every miss fails after a large join, until it is rolled back", "[release]") {
  const RunResult unfixed = run(example("incident-twitter-2016", {"event.roll-back=unset"}));
  CHECK(verdict(unfixed) == "metastable");
  CHECK(failing_in(unfixed, {15, 40}) == near(115.0 / (400 + 115), 0.025));

  const RunResult fixed = run(example("incident-twitter-2016"));
  CHECK(hitting(sum_over(fixed.run, {20, 21})) > 0.99);
  CHECK(failing_in(fixed, {25, 40}) == 0);

  const Settings strict_limit{"event.roll-back=unset", "database.queue_limit=50"};
  CHECK(failing_in(run(example("incident-twitter-2016", strict_limit)), {35, 40}) < 0.005);
}

TEST_CASE("Twitter 2018-04: FNV-1 fills one link, and another hash or a faster link does not", "[release]") {
  const RunResult unfixed = run(example("incident-twitter-2018-04"));
  CHECK(verdict(unfixed) == "overloaded");
  CHECK(failing_in(unfixed, {10, 20}, "large") == 1);
  // The other users who fail are those whose keys are on the same node, one of 20.
  CHECK(failing_in(unfixed, {10, 20}, "users") == near(1.0 / 20, 0.02));
  CHECK(metric(unfixed, "local_hits") == 0);

  const std::string fix = GENERATE("cache.partitioner.hash=murmur", "cache.bandwidth=1250MB");
  CHECK(metric(run(example("incident-twitter-2018-04", {fix})), "failed") == 0);
}

TEST_CASE("Twitter 2018-06: ejection outlasts a slowdown, unless there are enough nodes", "[release]") {
  // The slowdown is over at 15 s. Until 35 s the database gets the reads of the ejected nodes, and accepts
  // 1,000 of the 3,000 a second. Whether the least busy of the four nodes is ejected too is a matter of
  // chance.
  const RunResult unfixed = run(example("incident-twitter-2018-06"));
  for (const Windows outage : {Windows{15, 35}, Windows{75, 95}}) {
    const double missing = 1 - hit_ratio(sum_over(unfixed.run, outage)).value_or(1);
    CHECK(missing > 0.75);
    CHECK(failing_in(unfixed, outage) == near(missing - 1000.0 / 3000, 0.02));
  }
  CHECK(failing_in(unfixed, {40, 65}) == 0);

  const RunResult fixed = run(example("incident-twitter-2018-06", {"cache.nodes=8"}));
  CHECK(metric(fixed, "ejections") == 0);
  CHECK(metric(fixed, "failed") == 0);
}

TEST_CASE("Honeycomb: local caches expire and nothing refills, until traffic is blocked", "[release]") {
  const RunResult unfixed =
      run(example("incident-honeycomb", {"event.let-back-in=unset", "event.block=unset"}));
  CHECK(verdict(unfixed) == "metastable");
  // The local caches serve some reads for one TTL of 10 s, and none after it.
  CHECK(hitting(sum_over(unfixed.run, {10, 15})) > 0.5);
  CHECK(failing_in(unfixed, {25, 100}) > 0.99);

  const RunResult fixed = run(example("incident-honeycomb"));
  CHECK(verdict(fixed) == "recovered");
  CHECK(failing_in(fixed, {80, 100}) == 0);
}

}  // namespace
}  // namespace stampede::lessons
