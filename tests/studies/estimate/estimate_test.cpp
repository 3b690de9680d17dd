#include "studies/estimate/estimate.hpp"

#include <cmath>

#include "base/text_file.hpp"
#include "models/fluid/fluid_recorder.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

constexpr std::string_view kSmallCluster = R"(
duration = "30s"
[[workload]]
rate = 4000
keys = 20_000
zipf = 0.9
[cache]
nodes = 4
capacity = 2000
)";

/// Even popularity and instant fills, for which the answers are known in closed form.
const Settings kPlain{"workload.1.zipf=0", "database.service=1us", "clients.network=0s"};

RunResult estimate_of(Settings settings, const Settings& more = {}) {
  settings.insert(settings.end(), more.begin(), more.end());
  return Experiment(load_scenario(source_of(kSmallCluster, settings))).flow({});
}

}  // namespace

TEST_CASE("estimate: under even popularity the hit ratio is the share of the keys that fit") {
  CHECK(metric(estimate_of(kPlain), "hit_ratio") == near(0.4, 0.001));
  CHECK(metric(estimate_of(kPlain, {"cache.capacity=1000KiB"}), "hit_ratio") == near(0.2, 0.001));
  CHECK(metric(estimate_of(kPlain, {"cache.copies=2"}), "hit_ratio") == near(0.2, 0.001));
  CHECK(metric(estimate_of(kPlain, {"workload.1.keys_per_read=2"}), "hit_ratio") == near(0.16, 0.001));
  const RunResult huge = estimate_of(kPlain, {"workload.1.keys=1_000_000_000", "cache.capacity=25_000_000"});
  CHECK(metric(huge, "hit_ratio") == near(0.1, 0.001));
}

TEST_CASE("estimate: the miss-ratio curve falls to nothing where every key fits") {
  const Estimate plain = estimate(Experiment(load_scenario(source_of(kSmallCluster, kPlain))));
  REQUIRE(plain.miss_ratio_curve.back().capacity == 5000);
  for (const auto& [capacity, misses] : plain.miss_ratio_curve)
    CHECK(misses == near(1 - capacity / 5000, 0.001));
}

TEST_CASE("estimate: a key misses once for each TTL, and once for each write that comes before a read") {
  // A key is read 0.2 times a second, so it hits twice in the 10 s after each miss.
  CHECK(metric(estimate_of(kPlain, {"cache.capacity=unset", "cache.ttl=10s"}), "hit_ratio") ==
        near(2.0 / 3, 0.001));
  const RunResult written =
      estimate_of(kPlain, {"cache.capacity=unset", "workload.1.mix={read=0.75,write=0.25}"});
  CHECK(metric(written, "hit_ratio") == near(0.75, 0.001));
  CHECK(metric(written, "db_queries") == near(120'000 * (0.25 + 0.75 * 0.25), 100));
}

TEST_CASE("estimate: after a flush the misses decay at each key's own rate") {
  const RunResult flushed =
      estimate_of(kPlain, {"cache.capacity=unset", "duration=60s", R"(event=[{at="10s",action="flush"}])"});
  for (const int second : {0, 1, 5, 20}) {
    const double misses = 20'000 * (std::exp(-0.2 * second) - std::exp(-0.2 * (second + 1)));
    CHECK(flushed.run.windows[10 + second].counts.misses() == Approx(misses).epsilon(0.01).margin(2));
  }
  CHECK(metric(flushed, "excess_db_queries") == near(20'000, 100));
}

TEST_CASE("estimate: modulo from four to six nodes moves two thirds of the keys, and each misses once") {
  const RunResult join = estimate_of(kPlain, {"cache.capacity=unset", "cache.partitioner=modulo",
                                              "duration=60s", R"(event=[{at="10s",action="join",nodes=2}])"});
  CHECK(join.run.events.at(0).keys_moved.value_or(0) == near(2.0 / 3, 0.01));
  CHECK(metric(join, "excess_db_queries") == near(20'000 * 2.0 / 3, 200));
  CHECK(row_named(join.run.fluid->nodes, "node", "cache-6").key_share == near(1.0 / 6, 0.01));
}

TEST_CASE("estimate: utilization is the work offered, and a backlog that grows for good is an overload") {
  const RunResult direct = estimate_of({"cache=unset", "database.concurrency=10"});
  CHECK(direct.run.fluid->nodes.at(0).utilization == near(4000 * 0.005 / 10, 1e-6));
  CHECK(std::get<Verdict>(direct.summary["verdict"]) == Verdict::overloaded);
}

TEST_CASE("estimate: it counts the requests under a rate that changes, after the warm-up") {
  const RunResult ramp =
      estimate_of({R"(workload.1.rate=[["0s",0],["20s",2000]])", "warmup=10s", "start=cold"});
  CHECK(metric(ramp, "requests") == 15'000 + 20'000);
}

TEST_CASE("estimate: it agrees with the simulation", "[release]") {
  const Settings settings =
      GENERATE(Settings{"cache.ttl=5s"}, Settings{"workload.1.mix={read=0.9,write=0.1}", "cache.ttl=10s"},
               Settings{"start=cold"},
               Settings{R"(event=[{at="5s",action="join",nodes=2}])", "cache.partitioner=modulo"},
               Settings{R"(event=[{at="5s",action="crash",nodes=1,eject_after="5s"}])"},
               Settings{R"(event=[{at="5s",action="restart",nodes="all",batch=1,every="5s",downtime="2s"}])"},
               Settings{R"(event=[{at="5s",action="join",nodes=2,rebalance={kind="ramp",duration="10s"}}])"});
  CAPTURE(settings);
  const RunResult formulas = estimate_of(settings);
  const RunResult simulated = run(kSmallCluster, settings);
  CHECK(metric(formulas, "hit_ratio") == near(metric(simulated, "hit_ratio"), 0.01));
  CHECK(metric(formulas, "db_peak_per_s") == Approx(metric(simulated, "db_peak_per_s")).epsilon(0.1));
  CHECK(metric(formulas, "cache_skew") == Approx(metric(simulated, "cache_skew")).epsilon(0.03));
}

TEST_CASE("estimate: the command prints only rows in a pipe, and exits with 3 if they miss [expect]") {
  const Scratch scratch;
  scratch.write("small.toml", kSmallCluster);
  const Finished done = program(
      scratch.path(), {"estimate", "small.toml", "--set", "expect.hit_ratio=> 99%", "--out", "curves"});
  CHECK(done.status == 3);
  CHECK(done.out.starts_with("metric,value\n"));
  CHECK_THAT(done.out, says("\nsimulated_s,30\n"));
  CHECK(done.err.empty());
  CHECK(read_text_file(scratch.path() / "curves/estimate.csv") == done.out);
  CHECK_THAT(read_text_file(scratch.path() / "curves/miss_ratio_curve.csv"), says("\n2000,0."));
}

TEST_CASE("estimate: a replacement rolled through 250 nodes moves every key, and each misses once") {
  const RunResult roll =
      estimate_of(kPlain, {"cache.capacity=unset", "cache.nodes=250", "duration=400s",
                           R"(event=[{at="10s",action="replace",nodes="all",batch=1,every="1s"}])"});
  CHECK(roll.run.events.at(0).keys_moved.value_or(0) == near(1, 1e-9));
  CHECK(metric(roll, "excess_db_queries") == near(20'000, 200));
}

TEST_CASE("estimate: it warns of an event that the run ends before") {
  const RunResult roll =
      estimate_of({R"(event=[{name="roll",at="10s",action="replace",nodes="all",batch=1,every="10s"}])"});
  CHECK_THAT(roll.warnings.at(0), says("The run ended before the event") && says("roll"));
}

TEST_CASE("estimate: a migration of the cache lasts as long as its items take at its rate") {
  // A fifth of the 8,000 cached items move to the new node.
  const RunResult moved = estimate_of(
      kPlain,
      {"cache.partitioner=rendezvous",
       "event=[{ at = '5s', action = 'join', nodes = 1, rebalance = { kind = 'migrate', rate = 100 } }, "
       "{ after = 'event-1', action = 'leave', nodes = ['cache-1'] }]"});
  CHECK(to_seconds(moved.run.events.at(0).end.value_or(Time{})) == near(5 + 16, 1));
  CHECK(moved.run.events.at(1).start == moved.run.events.at(0).end);
}

TEST_CASE("estimate: a trace has as many requests under any rate, and its workload's figures are checked") {
  const Scratch scratch;
  std::string keys;
  for (int i = 0; i < 5000; ++i) keys += fmt::format("{}\n", i % 700);
  scratch.write("keys.txt", keys);
  scratch.write("s.toml", R"(duration = "30s"
    workload = [{ name = "w", trace = { file = "keys.txt", format = "keys" }, rate = [["10s", 100], ["15s", 2000]] }]
    expect.workload.w.requests = "> 4900")");
  for (const std::string bound : {"'> 4900'", "'< 5100'"}) {
    CHECK(program(scratch.path(),
                  {"compare", "s.toml", "--estimate", "--set", "expect.workload.w.requests=" + bound})
              .status == 0);
  }
}

}  // namespace stampede
