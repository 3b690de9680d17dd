#include "base/text_file.hpp"
#include "studies/plan/plan_text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// This scenario has no randomness. 450 requests a second of 10 ms each need five connections. A node of each
/// type serves one key, so more nodes do not help, and the cheapest that passes is one large node, at 300.
constexpr std::string_view kPriced = R"(
duration = "5s"
workload = [{ rate = 450, arrivals = "constant", keys = 1 }]
database = { service = "10ms", price = 1 }
expect.db_queue_max = "== 0"
[choice.node_type]
small = { database.concurrency = 2, database.price = 100 }
large = { database.concurrency = 6, database.price = 300 }
huge = { database.concurrency = 12, database.price = 700 }
)";

PlanOptions cheapest_of(const Settings& settings = {}) {
  return {.scenario = source_of(kPriced, settings),
          .goal = Goal::cheapest,
          .confirmations = 3,
          .variations = {parse_variation("choice.node_type=huge,small,large"),
                         parse_variation("database.nodes=1..2")}};
}

TEST_CASE("the cheapest plan tries combinations in order of cost, and none that is dearer than its answer") {
  const Scratch scratch;
  const Plan plan = make_plan(cheapest_of(), scratch.path());
  std::vector<double> costs;
  for (const PlanStep& step : plan.steps) costs.push_back(step.cost.value_or(0));
  CHECK(costs == std::vector<double>{100, 200, 300, 300});
  CHECK(plan.steps.front().runs.size() == 1);
  CHECK(plan.steps.back().is_confirmation);
  const std::vector<Finding> findings = findings_of(plan);
  CHECK_THAT(findings.at(0).text, says("node type large and 1 database node, at a cost of 300"));
  CHECK_THAT(findings.at(3).text, says("node type small and 2 database nodes, at 200") &&
                                      says("breaks first: from 0 s to 5 s, the busiest database node"));
}

TEST_CASE("a plan says what was tested, and gives a limit and its value in one unit") {
  // Two connections serve 200 of the 450 requests a second. With no queue, the other 56% fail, or a few more.
  const Scratch scratch;
  scratch.write("s.toml", "description = \"The shop\"\ncurrency = \"EUR\"\n" + std::string(kPriced));
  const std::string text =
      shell(scratch.path(),
            "\"$STAMPEDE\" plan s.toml --cheapest --vary choice.node_type=small,large --confirm 2 "
            "--set database.queue_limit=0 --set 'expect.failed_ratio=< 0.001' | tr '\\n' ' '")
          .out;
  CHECK_THAT(text, says("The shop") && says("300 EUR") && says("450 requests a second") &&
                       says("6 queries at once"));
  CHECK_THAT(text, Catch::Matchers::Matches(R"(.*failed requests under 0\.1%, with (5[5-9]|60)\.\d%.*)"));
}

TEST_CASE("a plan gives the extent, the pace and the gates of what it tested") {
  const Scratch scratch;
  const Plan plan = make_plan(cheapest_of({R"(event=[
    { at = "1s", action = "slow", tier = "database", nodes = 1, factor = 1.1, batch = 1, every = "2s", when = { failed = "< 5" } },
    { at = "2s", action = "set", values = { "clients.timeout" = "9s" } }])"}),
                              scratch.path());
  std::string text;
  for (const Finding& finding : findings_of(plan)) text += finding.text;
  CHECK_THAT(text, says("(by a factor of 1.1), 1 at a time, 2 s apart, waiting for failed < 5") &&
                       says("(clients.timeout = "));
}

TEST_CASE("headroom is the load at which the connections run out") {
  const Scratch scratch;
  const Plan plan = make_plan(cheapest_of(), scratch.path());
  // These are two small nodes, one large, two large and one huge. Each connection serves 100
  // requests a second.
  const std::vector<double> connections{2, 6, 6, 12};
  REQUIRE(plan.headroom.size() == connections.size());
  for (std::size_t i = 0; i < connections.size(); ++i)
    CHECK(plan.headroom[i].load.value_or(0) / (connections[i] * 100 / 450) == near(0.978, 0.023));
}

TEST_CASE("a cheapest plan needs every price, and leaves out what the scenario refuses") {
  const Scratch scratch;
  CHECK_THROWS_WITH(make_plan(cheapest_of({"cache.nodes=1"}), scratch.path()), says("--set cache.price="));
  PlanOptions options = cheapest_of();
  options.variations.back() = parse_variation("database.nodes=0..1");
  CHECK_THAT(make_plan(options, scratch.path()).warnings.at(0), says("refuses 3 of the 6"));
  options.variations.back() = parse_variation("database.nodse=1");
  CHECK_THROWS_WITH(make_plan(options, scratch.path()), says("nodes"));
}

TEST_CASE("the parts of a cheapest plan leave the whole nothing to run, and its report can be rebuilt") {
  const Scratch scratch;
  scratch.write("s.toml", kPriced);
  const std::string plan =
      "\"$STAMPEDE\" plan s.toml --cheapest --vary choice.node_type=small,large,huge --confirm 2 "
      "--no-headroom --jobs 1 --out o";
  const auto saved = [&] { return shell(scratch.path(), "ls o/saved-runs").out; };
  REQUIRE(shell(scratch.path(), plan + " --part 1/2 && " + plan + " --part 2/2").status == 0);
  const std::string after_parts = saved();
  REQUIRE(shell(scratch.path(), plan).status == 0);
  CHECK(saved() == after_parts);
  CHECK(read_text_file(scratch.path() / "o/plan.csv") == "key,value\nchoice.node_type,large\n");
  CHECK(shell(scratch.path(), "mv o/report.html . && \"$STAMPEDE\" report o && cmp report.html o/report.html")
            .status == 0);
}

TEST_CASE("a range stands for its values, and an empty one is refused") {
  using Values = std::vector<std::string>;
  CHECK(parse_variation("k=2,4..6").values == Values{"2", "4", "5", "6"});
  CHECK(parse_variation("k=0.1..0.35:0.1").values == Values{"0.1", "0.2", "0.3"});
  CHECK(parse_variation("k=10s..30s:10s").values == Values{"10s", "20s", "30s"});
  CHECK(parse_variation("k=1GiB..2GiB:1GiB").values == Values{"1GiB", "2GiB"});
  CHECK(parse_variation("k=../a.csv,\"1..2\"").values == Values{"../a.csv", "\"1..2\""});
  CHECK_THROWS_WITH(parse_variation("k=8..4"), says("lower end first"));
  CHECK_THROWS_WITH(parse_variation("k=1s..5s"), says("needs a step"));
  CHECK_THROWS_WITH(parse_variation("k=1..5:0"), says("above 0"));
  CHECK_THROWS_WITH(parse_variation("k=1..1e9"), says("limit"));
}

}  // namespace
}  // namespace stampede
