#include "studies/plan/plan.hpp"

#include <set>

#include "base/text_file.hpp"
#include "studies/plan/plan_text.hpp"
#include "studies/plan/scale.hpp"
#include "studies/plan/search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// This scenario has no randomness. 450 requests a second of 10 ms each keep 4.5 connections busy.
constexpr std::string_view kClockwork = R"(
duration = "10s"
workload = [{ rate = 450, arrivals = "constant", keys = 100 }]
database = { concurrency = 5, service = "10ms" }
)";

Plan plan_for(Goal goal, const std::string& key, const std::string& range, const Settings& settings = {}) {
  const Scratch scratch;
  return make_plan({.scenario = source_of(kClockwork, settings),
                    .goal = goal,
                    .key = key,
                    .range = range,
                    .repetitions = 1,
                    .confirmations = 0},
                   scratch.path());
}

std::string answer_of(const Plan& plan) {
  return plan.answer() != nullptr ? plan.answer()->values.front() : "none";
}

TEST_CASE("a search finds every threshold, in few steps, and asks nothing twice") {
  for (const std::int64_t count : {1, 2, 16, 17, 100}) {
    for (std::int64_t threshold = 0; threshold <= count; ++threshold) {
      std::set<std::int64_t> asked;
      const auto found = first_passing(count, 3, [&](std::int64_t i) {
        REQUIRE((i >= 0 && i < count && asked.insert(i).second));
        return i >= threshold;
      });
      CHECK(found.value_or(count) == threshold);
      CHECK(asked.size() <= 16);
    }
  }
}

TEST_CASE("a search looks past a gap") {
  CHECK(first_passing(100, 3, [](std::int64_t i) { return i >= 50 || i == 47 || i == 45; }) == 45);
  CHECK(first_passing(100, 3, [](std::int64_t i) { return i >= 20 && i < 60; }) == 20);
  CHECK(first_passing(16, 3, [](std::int64_t i) { return i == 2 || i > 12; }) == 2);
}

TEST_CASE("a scale has both its ends, and round values between them") {
  CHECK(Scale("1_000..1e6", false).size() == 999'001);
  CHECK(Scale("1..2", true)[1] == "1.01");
  CHECK(Scale("0.999..0.9999", false)[1] == "0.999001");
  CHECK(Scale("10s..5m", false)[1] == "10.1s");
  CHECK(Scale("1GiB..64GiB", false)[1] == "1032MiB");
  const Scale from_zero("0..1h", false);
  CHECK(from_zero[0] == "0s");
  CHECK(from_zero[from_zero.size() - 1] == "1h");
  CHECK(from_zero.size() < 10'000);
  CHECK_THROWS_WITH(Scale("4-8", false), says("LOW..HIGH"));
  CHECK_THROWS_WITH(Scale("8..4", false), says("lower end first"));
  CHECK_THROWS_WITH(Scale("1..60s", false), says("unit"));
}

TEST_CASE("a backlog that grows for ever is no answer, though nothing fails") {
  const Plan plan = plan_for(Goal::least, "database.concurrency", "1..64", {"expect.failed_ratio=< 0.01"});
  CHECK(answer_of(plan) == "5");
  CHECK_THAT(describe_plan(plan), says("4 misses the limit of verdict degraded or better (assumed)"));
}

TEST_CASE("a plan steps back from a value that passed by chance, and gives its pass rate") {
  // The count of Poisson arrivals in 10 s is under 1,000 on half of all seeds at 100 a second. It is so on
  // nine seeds in ten at 96 a second, and on practically all of them at 85.
  const Scratch scratch;
  const Settings random{"workload.1.arrivals=poisson", "expect.requests=< 1000"};
  const Plan plan = make_plan(
      {source_of(kClockwork, random), Goal::greatest, "workload.1.rate", "50..200", 1}, scratch.path());
  CHECK(std::stod(answer_of(plan)) == near(90.5, 5.5));
  CHECK_THAT(describe_plan(plan), says("30 of 30") && says("from 90% to 100%") && says("stepped back"));
  std::set<std::uint64_t> first_seeds;
  for (const PlanStep& step : plan.steps)
    CHECK((!step.is_confirmation || (step.first_seed > 1 && first_seeds.insert(step.first_seed).second)));
}

TEST_CASE("a plan approves no load that the database cannot serve", "[release]") {
  const Scratch scratch;
  const Settings full{"workload.1.arrivals=poisson", "database={ concurrency = 1, service = '5ms' }"};
  const Plan plan =
      make_plan({source_of(kClockwork, full), Goal::greatest, "workload.1.rate", "50..400"}, scratch.path());
  CHECK(std::stod(answer_of(plan)) == near(189.5, 10));
}

TEST_CASE("a plan searches with the fluid model, and steps back until the simulation agrees") {
  // Each of 50 clients gets 40 requests a second of 12 ms. One worker is only 48% busy, but in M/M/1 the time
  // exceeds 100 ms with a chance of exp(-4.3), which is 1.3%. With two it is about exp(-8), under the limit.
  const Scratch scratch;
  const Plan plan = make_plan({.scenario = source_of(R"(duration = "20s"
      workload = [{ rate = 2000, keys = 1000 }]
      users = { timeout = "100ms" }
      clients = { count = 50, work = { kind = "exponential", mean = "12ms" } }
      database = { concurrency = 200, service = "1ms" })"),
                               .key = "clients.workers",
                               .range = "1..8",
                               .confirmations = 2,
                               .method = Method::fluid},
                              scratch.path());
  CHECK(plan.steps.front().is_only_estimated());
  CHECK(plan.steps.front().passes());
  CHECK(answer_of(plan) == "2");
  CHECK_FALSE(plan.answer()->is_only_estimated());
}

TEST_CASE("failures rule a value out unless the scenario allows them") {
  // With no queue, a connection takes every fifth request, so n of them fail 1 - n/5 of the requests.
  const Plan strict = plan_for(Goal::least, "database.concurrency", "1..8", {"database.queue_limit=0"});
  CHECK(answer_of(strict) == "5");
  CHECK_THAT(describe_plan(strict), says("4 misses the limit of failed requests under 0.1% (assumed)"));
  CHECK(answer_of(plan_for(Goal::least, "database.concurrency", "1..8",
                           {"database.queue_limit=0", "expect.failed_ratio=< 0.5"})) == "3");
}

TEST_CASE("a plan answers with a rate, a time or a size", "[release]") {
  const Settings no_waiting{"expect.latency_mean_ms=< 10.3"};
  CHECK(answer_of(plan_for(Goal::greatest, "workload.1.rate", "100..2000", no_waiting)) == "500");
  // 5 connections at 450 a second leave 11.11 ms for each request.
  CHECK(answer_of(plan_for(Goal::greatest, "database.service", "1ms..50ms", {"expect.db_queue_max=<= 0"})) ==
        "11.1ms");
  // 100 values of 1 KiB.
  CHECK(answer_of(plan_for(Goal::least, "cache.capacity", "10KiB..1MiB",
                           {"cache.nodes=1", "workload.1.zipf=0", "expect.misses=<= 0"})) == "100KiB");
}

TEST_CASE("a value that the scenario refuses is passed over, unless it is the safest") {
  const Plan plan = plan_for(Goal::least, "cache.nodes", "1..6", {"cache.copies=3"});
  CHECK(answer_of(plan) == "3");
  CHECK_THAT(describe_plan(plan), says("2 is refused"));
  CHECK_THROWS_WITH(plan_for(Goal::least, "database.concurency", "1..6"), says("concurrency"));
}

TEST_CASE("plan writes its answer, or exits with 3 and leaves the value empty") {
  const Scratch scratch;
  scratch.write("queue.toml", kClockwork);
  const auto answer = [&] { return read_text_file(scratch.path() / "out/queue-plan/plan.csv"); };
  CHECK(program(scratch.path(), {"plan", "queue.toml", "--min", "database.concurrency=3..6"}).status == 0);
  CHECK(answer() == "key,value\ndatabase.concurrency,5\n");
  CHECK(program(scratch.path(), {"plan", "queue.toml", "--min", "database.concurrency=3..4"}).status == 3);
  CHECK(answer() == "key,value\ndatabase.concurrency,\n");
  CHECK(program(scratch.path(), {"plan", "queue.toml"}).status == 2);
}

TEST_CASE("a value with which the run ends before its event is over does not pass") {
  // From 1 s, the last of four steps comes at 1 s + 3 x `every`, which must be before the end at 10 s.
  const Settings roll{"cache.nodes=4", R"(event=[{name="roll",at="1s",action="flush",batch=1,every="1s"}])"};
  const Plan plan = plan_for(Goal::greatest, "event.roll.every", "1s..1m", roll);
  CHECK(answer_of(plan) == "2.99s");
  CHECK_THAT(describe_plan(plan),
             says("3s cannot pass, as the run ended before the event") && says("0 of 1, unfinished"));
  CHECK(answer_of(plan_for(Goal::greatest, "event.roll.every", "5s..1m", roll)) == "none");
}

TEST_CASE("a migration too slow to finish is not the least rate") {
  // The node that leaves has all 100 keys, and 8 s to hand them over.
  const Plan plan = plan_for(
      Goal::least, "event.1.rebalance.rate", "1..1000",
      {"cache.nodes=1", R"(event=[{at="2s",action="replace",nodes=1,rebalance={kind="migrate",rate=50}}])"});
  CHECK(std::stod(answer_of(plan)) == near(100 / 8.0, 0.5));
}

}  // namespace
}  // namespace stampede
