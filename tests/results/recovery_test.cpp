#include "tests/results/judged_scenarios.hpp"

namespace stampede {
namespace {

TEST_CASE("Recovery runs from the event to the end of the last impaired window") {
  const RunResult result = run(kAtEase);
  CHECK(verdict_of(result) == "recovered");
  CHECK(metric(result, "recovery_s") == 3);
  CHECK(metric(result, "impaired_s") == 3);
  CHECK(metric(run(kAtEase, {"event.1.at=2.5s"}), "recovery_s") == 3.5);
}

TEST_CASE("A rolled event's recovery runs from its last step") {
  CHECK(metric(run(kAtEase, {"event.1.batch=1", "event.1.every=4s", "event.1.factor=20"}), "recovery_s") ==
        3);
}

TEST_CASE("Latency impairs a window only if it more than doubles, and by more than a millisecond") {
  CHECK(verdict_of(run(kAtEase, {"event.1.factor=1.9", "database.service=10ms"})) == "healthy");
  CHECK(verdict_of(run(kAtEase, {"event.1.factor=2.1", "database.service=10ms"})) == "recovered");
  const RunResult slight = run(kAtEase, {"database.service=100us"});
  CHECK(verdict_of(slight) == "healthy");
  CHECK(metric(slight, "recovery_s") == 0);
  CHECK(verdict_of(run(kAtEase, {"database.service=100us", "recovery.latency_floor=100us"})) == "recovered");
}

TEST_CASE("Failures impair a window, and so does a closed loop that completes a tenth fewer") {
  CHECK(metric(run(kAtEase, {"event=[{ at = '2s', action = 'throttle', share = 0.9, duration = '2s' }]"}),
               "recovery_s") == 2);
  const Settings closed{"workload=[{ keys = 9, arrivals = { kind = 'closed', users = 1 } }]",
                        "event.1.factor=1.2"};
  const RunResult slowed = run(kAtEase, closed);
  CHECK(metric(slowed, "recovery_s") == 3);
  CHECK_THAT(findings_of(slowed).at(1).text,
             says("From 2 s to 5 s") && says("falls to 833 a second, from 1,000"));
  CHECK(metric(run(kAtEase, {closed[0], "event.1.factor=1.05"}), "recovery_s") == 0);
}

TEST_CASE("There is no recovery time until five quiet seconds have followed") {
  CHECK(metric(run(kAtEase, {"duration=10s"}), "recovery_s") == 3);
  const RunResult early = run(kAtEase, {"duration=9s", "expect.recovery_s='< 30'"});
  CHECK_FALSE(early.summary.number("recovery_s").has_value());
  CHECK_FALSE(early.meets_expectations());
  CHECK(verdict_of(early) == "recovering");
}

TEST_CASE("A gap that is still closing is recovering, and one that stays is degraded") {
  const Settings roomy{"database.concurrency=100", "cache.ttl=unset", "workload.1.rate=1000",
                       "workload.1.keys=20_000"};
  CHECK(verdict_of(run(kNearTheEdge, roomy)) == "recovering");
  CHECK(verdict_of(run(kAtEase, {"event.1.duration=unset"})) == "degraded");
  // Half the capacity is lost permanently.
  CHECK(verdict_of(run(kNearTheEdge, {roomy[0], roomy[1], "cache.capacity=800", "event.1.action=leave",
                                      "event.1.nodes=1"})) == "degraded");
}

TEST_CASE("A gap that closes slowly is not lost among the misses that the control has too") {
  // Nothing is evicted, so every key that the flush lost is fetched only once more.
  const Settings filling{"database.concurrency=100",
                         "cache.ttl=unset",
                         "start=cold",
                         "duration=60s",
                         "workload=[{ rate = 2000, keys = 20_000, zipf = 1.1 }]",
                         "event.1.at=30s"};
  CHECK(verdict_of(run(kNearTheEdge, filling)) == "recovering");
}

TEST_CASE("A storm of misses is over when they fall to a thousandth of the reads") {
  // After the flush the miss ratio is exp(-1.5 t), which is a thousandth at 4.6 s.
  const RunResult result = run(kNearTheEdge, {"database.concurrency=100", "cache.ttl=unset"});
  CHECK(metric(result, "recovery_s") == near(4.6, 1));
  const Impact& impact = result.analysis.impacts.at(0);
  CHECK(impact.hit_ratio_before.value_or(0) == 1);
  CHECK(impact.hit_ratio_min.value_or(0) == near(1 - (1 - std::exp(-1.5)) / 1.5, 0.025));
  CHECK_FALSE(impact.db_peak_factor.has_value());
}

TEST_CASE("An event that the next one overtakes is overlapped, and the two are one incident") {
  const RunResult result = run(kAtEase, {R"(event=[
    { at = "2s", action = "slow", nodes = "all", factor = 5, duration = "3s" },
    { at = "7s", action = "slow", nodes = "all", factor = 5, duration = "1s" }])"});
  CHECK((result.analysis.impacts.at(0).verdict == Verdict::overlapped));
  CHECK(verdict_of(result) == "recovered");
  CHECK(metric(result, "recovery_s") == 6);
  CHECK(metric(result, "impaired_s") == 4);
}

TEST_CASE("A harmless event does not hide the outage that it ends") {
  const RunResult result = run(kAtEase, {R"(event=[
    { at = "2s", action = "crash", nodes = ["db-1"] }, { at = "12s", action = "join", nodes = ["db-1"] }])"});
  CHECK(verdict_of(result) == "recovered");
  CHECK(metric(result, "recovery_s") == 10);
}

TEST_CASE("A workload that starts late is a spike, which the control goes without") {
  const RunResult result = run(kAtEase, {"event=unset", R"(workload=[
    { rate = 200, arrivals = "constant", keys = 100 },
    { name = "sale", rate = 600, arrivals = "constant", keys = 100, from = "2s", until = "4s" }])"});
  CHECK(result.run.events.at(0).action == "spike");
  CHECK(metric(result, "excess_db_queries") == 1200);
  CHECK(result.analysis.impacts[0].db_peak_factor.value_or(0) == 4);
}

TEST_CASE("Without events a run is judged by its failures and saturation") {
  const RunResult steady = run(kAtEase, {"event=unset"});
  CHECK(verdict_of(steady) == "healthy");
  CHECK_FALSE(steady.control.has_value());
  const Settings rush{"event=unset", "database={ concurrency = 1, service = '1ms' }",
                      "workload.1.rate=[['2s', 1500], ['3s', 100]]"};
  CHECK(verdict_of(run(kAtEase, rush)) == "recovered");
}

}  // namespace
}  // namespace stampede
