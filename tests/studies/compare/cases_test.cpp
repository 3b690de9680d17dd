#include <fmt/core.h>

#include "base/text_file.hpp"
#include "results/text/findings.hpp"
#include "studies/compare/study.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// Only the loss of `big`, which has nine tenths of the keys, takes the hit ratio below 60%.
constexpr std::string_view kUneven = R"(
duration = "6s"
workload = [{ name = "browse", rate = 1000, keys = 20_000, zipf = 0 }]
cache.nodes = [{ name = "a", zone = "x" }, { name = "big", weight = 18, zone = "y" }, { name = "c", zone = "x" }]
database.service = "0s"
event = [{ at = "2s", action = "crash", each = "node" }]
expect.hit_ratio_min = "> 0.6"
)";

std::vector<std::string> cases_in(const Settings& settings) {
  return Experiment(load_scenario(source_of(kUneven, settings))).cases();
}

TEST_CASE("each tries every node, and gives the results of the worst") {
  const RunResult result = run(kUneven);
  REQUIRE(result.cases.size() == 3);
  CHECK_FALSE(result.meets_expectations());
  CHECK_THAT(findings_of(result).at(1).text, says("big, the worst of 3") && says("met in 2 of 3"));
  CHECK(result.run.total == run(kUneven, {"event.1.each=unset", "event.1.nodes=['big']"}).run.total);
}

TEST_CASE("the cases are the nodes or zones that are there when the event begins") {
  using Names = std::vector<std::string>;
  CHECK(cases_in({"event.1.each=zone"}) == Names{"x", "y"});
  CHECK(cases_in({"cache.nodes.c.down=true"}) == Names{"a", "big"});
  CHECK(cases_in({R"(event=[{ name = "grow", at = "1s", action = "replace", nodes = ["a"], with = ["d"] },
                            { after = "grow", action = "crash", each = "node" },
                            { at = "5s", action = "join", nodes = ["late"] }])"}) == Names{"big", "c", "d"});
}

TEST_CASE("each is refused where it has nothing to range over") {
  CHECK_THROWS_WITH(cases_in({"event.1.nodes=1"}), says("take `nodes` out"));
  CHECK_THROWS_WITH(cases_in({"event.1.each=zone", "cache.nodes=3"}), says("give the tier `zones`"));
  CHECK_THROWS_WITH(cases_in({"event.1.action=join", "event.1.nodes=1"}), says("each"));
}

TEST_CASE("a comparison counts the worst case, and gives times and sizes as numbers") {
  const Scratch scratch;
  scratch.write("s.toml", kUneven);
  const Finished done =
      program(scratch.path(), {"compare", "s.toml", "--repeat", "1", "--vary", "cache.ttl=1h,90m", "--vary",
                               "cache.capacity=1GiB", "--out", "o"});
  CHECK(done.status == 3);
  CHECK_THAT(done.out, says("big; 2 of 3 pass"));
  CHECK_THAT(read_text_file(scratch.path() / "o/runs.csv"),
             says("cache.ttl_s,cache.capacity_bytes,worst_case,cases,cases_passed\n") &&
                 says(",5400,1073741824,big,3,2\n"));
}

TEST_CASE("estimate, and a study of estimates, count the worst case too") {
  const Scratch scratch;
  scratch.write("s.toml", kUneven);
  CHECK_THAT(program(scratch.path(), {"estimate", "s.toml"}).err,
             says("big, the worst of 3") && says("met in 2 of 3"));
  const Finished compared = program(scratch.path(), {"compare", "s.toml", "--estimate"});
  CHECK(compared.status == 3);
  CHECK_THAT(compared.out, says("big; 6 of 9 pass"));
}

TEST_CASE("options share their control exactly when they differ only in their events") {
  const auto control_of = [](const Settings& settings) {
    return Fingerprints::of_control(Experiment(load_scenario(source_of(kUneven, settings))));
  };
  CHECK(control_of({}) == control_of({"event.1.at=3s", "event.1.action=flush"}));
  CHECK(control_of({}) != control_of({"cache.ttl=1m"}));
  CHECK(control_of({}) != control_of({"recovery.quiet=2s"}));

  SharedControl shared;
  Experiment(load_scenario(source_of(kUneven))).run({.control = &shared});
  const ScenarioSource later = source_of(kUneven, {"event.1.at=3s"});
  CHECK(shared.get(false, [] { return nullptr; }).judged().recording.total ==
        run(later).control.value_or(Recording()).total);
}

TEST_CASE("load multiplies rates and the users of a closed loop") {
  const Settings steady{"event=unset", "load=2.5", "workload.1.arrivals=constant"};
  CHECK(metric(run(kUneven, steady), "requests") == 15'000);
  const Model closed =
      load_scenario(
          source_of(kUneven,
                    {"load=2.5", "workload=[{ keys = 9, arrivals = { kind = 'closed', users = 4 } }]"}))
          .model;
  CHECK(closed.workloads.front().closed.value_or(ClosedLoopOptions()).users == 10);
}

TEST_CASE("cost counts every node at the start, with replicas and the gutter") {
  const Settings priced{"cache.price=10",
                        "cache.replicas.count=1",
                        "cache.gutter.nodes=2",
                        "database.price=1000",
                        "database.replicas.count=2",
                        "event=[{ at = '1s', action = 'join', nodes = 1 }]"};
  CHECK(metric(run(kUneven, priced), "cost") == (3 * 2 + 2) * 10 + 3 * 1000);
  CHECK_FALSE(run(kUneven).summary.number("cost").has_value());
}

TEST_CASE("an expectation can be on one workload, whatever its name") {
  const auto result_with = [](const std::string& name) {
    return run(kUneven, {"event=unset", "database.service=20ms",
                         "workload=[{ name = 'browse', rate = 1000, keys = 10 }, { name = 'check out', rate "
                         "= 2, keys = 99, mix.write = 1 }]",
                         "expect={ workload.'" + name + "'.latency_p50_ms = '< 5' }"});
  };
  CHECK(result_with("browse").meets_expectations());
  const RunResult slow = result_with("check out");
  CHECK_FALSE(slow.meets_expectations());
  CHECK_FALSE(run(slow.scenario).meets_expectations());
  CHECK_THROWS_WITH(result_with("brows"), says("did you mean \"browse\""));
}

TEST_CASE("a choice sets several keys at once, and names its options when one is unknown") {
  const std::string toml =
      std::string(kUneven) + "choice.type.large = { cache.capacity = 400, cache.price = 3 }";
  const Experiment chosen(load_scenario(source_of(toml, {"choice.type=large"})));
  CHECK(chosen.cost() == 9);
  CHECK_THAT(chosen.scenario().resolved, says("capacity = 400") && !says("choice"));
  CHECK_THROWS_WITH(load_scenario(source_of(toml, {"choice.type=larg"})), says("did you mean \"large\""));
}

/// Moving the 18,000 items of `big` takes 18 s, and those of another node 1 s.
TEST_CASE("an event that is unfinished in any case fails a run and a plan, and is named by an estimate",
          "[release]") {
  const Scratch scratch;
  scratch.write("s.toml", kUneven);
  const auto with = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"s.toml", "--set", "event.1.action=leave", "--set",
                               "event.1.rebalance={ kind = 'migrate', rate = 1000 }", "--set",
                               "expect={ failed = '== 0' }", "--out",
                               fmt::format("out-{}-{}", words.front(), words.size())});
    return program(scratch.path(), words);
  };
  CHECK(with({"run"}).status == 3);
  CHECK_THAT(with({"run", "--set", "load=1"}).out, says("those of big") && says("run ended before"));
  CHECK_THAT(with({"estimate"}).err, says("ended before"));
  CHECK(with({"plan", "--min", "database.concurrency=8..9", "--repeat", "1", "--confirm", "0"}).status == 3);
  CHECK(with({"plan", "--min", "database.concurrency=8..9", "--estimate"}).status == 3);
}

}  // namespace
}  // namespace stampede
