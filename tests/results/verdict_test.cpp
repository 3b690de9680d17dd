#include "tests/models/measures.hpp"

namespace stampede {
namespace {

/// The example of Bronson and others (HotOS 2021): 3,000 requests a second, a database good for 300, and a
/// cache that keeps it a little under that.
constexpr std::string_view kNearTheEdge = R"(
  duration = "20s"
  workload = [{ rate = 3000, keys = 2000, zipf = 0 }]
  clients = { timeout = "200ms" }
  cache = { nodes = 2, ttl = "8s" }
  database = { concurrency = 3, service = "10ms" }
  event = [{ at = "2s", action = "flush" }]
)";

/// Queries take 1 ms, and never wait.
constexpr std::string_view kAtEase = R"(
  duration = "20s"
  workload = [{ rate = 200, arrivals = "constant", keys = 100 }]
  clients.network = "0s"
  database = { nodes = 2, service = "1ms" }
  event = [{ at = "2s", action = "slow", nodes = "all", factor = 5, duration = "3s" }]
)";

std::string verdict_of(const RunResult& result) { return std::string(name_of(result.analysis.verdict)); }

TEST_CASE("A flush that the cluster cannot heal is metastable, while its control is fine") {
  const RunResult result = run(kNearTheEdge);
  CHECK(verdict_of(result) == "metastable");
  CHECK(result.analysis.control_verdict <= Verdict::recovered);
  CHECK_FALSE(result.summary.number("recovery_s").has_value());
  CHECK(metric(result, "db_wasted_ratio") > 0.9);
}

TEST_CASE("A load that no warm start could carry is overloaded, with failures or without") {
  CHECK(verdict_of(run(kNearTheEdge, {"database.concurrency=1", "duration=10s"})) == "overloaded");
  const RunResult queueing = run(kAtEase, {"event.1.factor=1000", "event.1.duration=unset"});
  CHECK(metric(queueing, "failed") == 0);
  CHECK(verdict_of(queueing) == "overloaded");
}

TEST_CASE("A backlog that grows behind a row's lock or a link is an overload, with servers to spare") {
  const Settings hot{"event=unset", "workload.1.keys=1", "database.concurrency=100_000"};
  const auto verdict_with = [&](Settings settings) {
    settings.insert(settings.begin(), hot.begin(), hot.end());
    return verdict_of(run(kAtEase, settings));
  };
  // 200 requests a second, each of which holds the row or the link for 4 ms or for 8.
  const Settings locked{"workload.1.mix={ write = 1 }", "database.row_lock=true"};
  CHECK(verdict_with({locked[0], locked[1], "database.service=4ms"}) == "healthy");
  CHECK(verdict_with({locked[0], locked[1], "database.service=8ms"}) == "overloaded");
  CHECK(verdict_with({"database.bandwidth=1000KiB", "workload.1.size=4KiB"}) == "healthy");
  CHECK(verdict_with({"database.bandwidth=1000KiB", "workload.1.size=8KiB"}) == "overloaded");
}

TEST_CASE("Under even traffic a backlog that grows by a hundredth of it is an overload") {
  const Settings full{"event=unset", "database={ concurrency = 1, service = '5ms' }"};
  CHECK(verdict_of(run(kAtEase, {full[0], full[1], "workload.1.rate=202"})) == "overloaded");
  CHECK(verdict_of(run(kAtEase, {full[0], full[1], "workload.1.rate=198"})) == "degraded");
}

TEST_CASE("A spell of failures that ends just before the run does is no collapse") {
  const std::string throttle = "event=[{ at = '17s', action = 'throttle', share = 0.5, duration = '2s' }]";
  CHECK(run(kAtEase, {throttle}).analysis.verdict < Verdict::metastable);
  CHECK(run(kAtEase, {throttle, "event.1.duration=3s"}).analysis.verdict >= Verdict::metastable);
}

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
  CHECK(metric(run(kAtEase, closed), "recovery_s") == 3);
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
  // Half the capacity is gone for good.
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

TEST_CASE("A storm of misses is over when they fall to a thousandth of the reads, or to noise") {
  // After the flush the miss ratio is exp(-1.5 t). Fewer than 17 excess misses in 5 s are noise, and the
  // keys not yet seen, 2,000 exp(-1.5 t), fall below that between 3 s and 4 s.
  const RunResult result = run(kNearTheEdge, {"database.concurrency=100", "cache.ttl=unset"});
  CHECK(metric(result, "recovery_s") == near(3.5, 0.5));
  const Impact& impact = result.analysis.impacts.at(0);
  CHECK(impact.hit_ratio_before.value_or(0) == 1);
  CHECK(impact.hit_ratio_min.value_or(0) == near(1 - (1 - std::exp(-1.5)) / 1.5, 0.025));
  CHECK_FALSE(impact.db_peak_factor.has_value());
}

TEST_CASE("An event that the next one overtakes is overlapped, and the summary passes over it") {
  const RunResult result = run(kAtEase, {R"(event=[
    { at = "2s", action = "slow", nodes = "all", factor = 5, duration = "3s" },
    { at = "7s", action = "slow", nodes = "all", factor = 5, duration = "1s" }])"});
  CHECK((result.analysis.impacts.at(0).verdict == Verdict::overlapped));
  CHECK(verdict_of(result) == "recovered");
  CHECK(metric(result, "recovery_s") == 1);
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
  const RunResult calm = run(kAtEase, {"event=unset"});
  CHECK(verdict_of(calm) == "healthy");
  CHECK_FALSE(calm.control.has_value());
  const Settings rush{"event=unset", "database={ concurrency = 1, service = '1ms' }",
                      "workload.1.rate=[['2s', 1500], ['3s', 100]]"};
  CHECK(verdict_of(run(kAtEase, rush)) == "recovered");
}

TEST_CASE("The warm-up is simulated, and left out of the summary") {
  const RunResult result = run(kAtEase, {"warmup=5s"});
  CHECK(result.run.windows.size() == 20);
  CHECK(metric(result, "requests") == 15 * 200);
  CHECK(metric(result, "latency_p99_ms") == Approx(1));
  CHECK(verdict_of(result) == "healthy");
  CHECK(metric(result, "recovery_s") == 0);
  CHECK(metric(run(kAtEase, {"warmup=4s"}), "recovery_s") == 3);
}

TEST_CASE("An expectation compares a metric with a number, a share, a time or a verdict") {
  const Summary summary = run(kAtEase).summary;
  const auto is_met = [&](const char* metric, const char* condition) {
    return Expectation(metric, condition).is_met_by(summary);
  };
  CHECK(is_met("requests", "== 4_000"));
  CHECK(is_met("recovery_s", "<= 3"));
  CHECK_FALSE(is_met("recovery_s", "< 3000ms"));
  CHECK(is_met("latency_p99_ms", "> 4500us"));
  CHECK(is_met("failed_ratio", "< 0.1%"));
  CHECK(is_met("verdict", "<= recovered"));
  CHECK_FALSE(is_met("verdict", "healthy"));
  CHECK_FALSE(is_met("cache_skew", "< 100"));
}

}  // namespace
}  // namespace stampede
