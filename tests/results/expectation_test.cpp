#include "tests/results/judged_scenarios.hpp"

namespace stampede {
namespace {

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

TEST_CASE("A window that is longer than the warm-up hides no harm") {
  const RunResult result = run(kAtEase, {"warmup=1500ms", "window=1s"});
  CHECK(verdict_of(result) == "recovered");
  CHECK(metric(result, "recovery_s") == 3);
  CHECK_THROWS_WITH(run(kAtEase, {"warmup=1500ms", "window=10s"}), says("multiple of `window`"));
}

TEST_CASE("A percentage is met by exactly that share") {
  const Summary summary{.metrics = {{"hit_ratio", 999.0 / 1000}}};
  CHECK(Expectation("hit_ratio", ">= 99.9%").is_met_by(summary));
  CHECK(Expectation("hit_ratio", "<= 99.9%").is_met_by(summary));
  CHECK(Expectation("hit_ratio", "> 9e1%").is_met_by(summary));
}

TEST_CASE("A run that ends before its events meets no expectation, in any of its cases") {
  const std::string expect = "expect.failed='== 0'";
  CHECK(run(kAtEase, {expect}).meets_expectations());
  CHECK_FALSE(run(kAtEase, {expect, "event.1.duration=30s"}).meets_expectations());
  const RunResult waiting = run(kAtEase, {expect, R"(event=[
    { name = "first", at = "2s", action = "slow", nodes = 1, factor = 1, duration = "1s" },
    { after = "first", wait = "30s", action = "slow", each = "node", factor = 1 }])"});
  CHECK_FALSE(waiting.meets_expectations());
  CHECK(cases_passing(waiting.cases, waiting.expectations) == 0);
}

}  // namespace
}  // namespace stampede
