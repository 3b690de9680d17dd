#include <stampede/stampede.hpp>

#include <cmath>
#include <future>
#include <map>
#include <mutex>
#include <set>

#include "base/text_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace {

using stampede::InputError;
using stampede::Node;
using stampede::Results;
using stampede::Scenario;
using Numbers = std::vector<std::optional<double>>;
using Texts = std::vector<std::string>;

constexpr std::string_view kJoin = R"(duration = "4s"
[[workload]]
name = "browse"
rate = 100
arrivals = "constant"
keys = 500
[cache]
nodes = [{ name = "a", weight = 2, zone = "east" }, "b"]
capacity = 50
[[event]]
name = "grow"
at = "2s"
action = "join"
nodes = ["c"]
)";

stampede::Partitioner always(std::size_t index) {
  return [index](const std::vector<Node>&) { return [index](std::string_view) { return index; }; };
}

Scenario placed_by(stampede::Partitioner partitioner) {
  return Scenario::from_text(kJoin)
      .add_partitioner("own", std::move(partitioner))
      .set("cache.partitioner", "own");
}

double requests_to(const Results& results, std::string_view node) {
  const stampede::Table table = results.table("nodes");
  const Numbers requests = table.numbers("requests");
  double total = 0;
  for (std::size_t row = 0; row < requests.size(); ++row)
    total += table.texts("node")[row] == node ? requests[row].value() : 0;
  return total;
}

}  // namespace

TEST_CASE("the library gives metrics and tables by name") {
  const Results results = Scenario::from_text(kJoin).run();
  CHECK(results.number("requests") == 400);
  CHECK(results.text("requests") == "400");
  CHECK(results.table("summary").texts("metric") == results.metric_names());
  CHECK(results.table("timeseries").numbers("time_s") == Numbers{0, 1, 2, 3});
  CHECK(results.table("control").numbers("requests") == Numbers(4, 100));
  CHECK(results.table("events").texts("name") == Texts{"grow"});
  CHECK(results.table("workloads").columns().front() == "workload");
}

TEST_CASE("the library has no recovery time and no control table without a control") {
  const Results results = Scenario::from_text(kJoin).run_without_control();
  CHECK_FALSE(results.number("recovery_s"));
  CHECK(results.table("events").numbers("recovery_s") == Numbers{std::nullopt});
  CHECK_THROWS_AS(results.table("control"), InputError);
}

TEST_CASE("the library's tables keep names that have commas, quotes and line breaks") {
  const Results results = Scenario::from_text(kJoin).set("event.grow.name", R"("a,\"b\"\nc")").run();
  CHECK(results.table("events").texts("name") == Texts{"a,\"b\"\nc"});
  CHECK(results.table("events").texts("action") == Texts{"join"});
}

TEST_CASE("the library checks, describes and writes exactly as the program does") {
  const stampede::Scratch scratch;
  const auto scenario = Scenario::from_file(scratch.write("join.toml", kJoin)).set("seed", "7");
  const Results results = scenario.run();
  results.write(scratch.path() / "library");
  const auto printed =
      stampede::program(scratch.path(), {"run", "join.toml", "--seed", "7", "--out", "program"});
  CHECK(printed.out.starts_with(results.describe()));
  CHECK(stampede::shell(scratch.path(), "diff -r library program").status == 0);
  CHECK(scenario.check() == stampede::read_text_file(scratch.path() / "program/scenario.toml"));
  CHECK(stampede::program(scratch.path(), {"--version"}).out == "stampede " + stampede::version() + "\n");
  for (const std::string& name : results.table_names())
    CHECK(exists(scratch.path() / "program" / (name + ".csv")));
}

TEST_CASE("the library runs gates, deploys, a rekey and a resize as the program does") {
  const stampede::Scratch scratch;
  const Results results = Scenario::from_file(scratch.write("changes.toml", R"(duration = "40s"
workload = [{ rate = 200, keys = 50 }]
clients = { count = 2, local_cache = { capacity = 5 } }
cache = { nodes = 2, capacity = 100 }
event = [
  { name = "rename", at = "2s", action = "rekey" },
  { name = "deploy", at = "3s", action = "restart", tier = "clients", nodes = "all", batch = 1, downtime = "1s", when = { hit_ratio = "> 97%" } },
  { name = "shrink", at = "25s", action = "set", values = { "cache.capacity" = 10 } },
  { name = "never", at = "26s", action = "join", nodes = 1, when = { requests = "> 1000" } },
]
)"))
                              .run();
  results.write(scratch.path() / "library");
  stampede::program(scratch.path(), {"run", "changes.toml", "--out", "program"});
  CHECK(stampede::shell(scratch.path(), "diff -r library program").status == 0);
  CHECK(results.table("steps").texts("event") == Texts{"rename", "deploy", "deploy", "shrink"});
  CHECK_THAT(results.warnings().at(0), says(R"(before the event "never" could begin)"));
}

TEST_CASE("the library reports expectations and warnings") {
  Scenario scenario = Scenario::from_text(kJoin);
  CHECK(scenario.set("expect.requests", ">= 400").run().meets_expectations());
  CHECK_FALSE(scenario.set("expect.requests", "> 400").run().meets_expectations());
  CHECK_THAT(scenario.set("cache.capacity", "unset").run().warnings().at(0), says("nothing can miss"));
}

TEST_CASE("the library reads a text's trace from the folder that is given") {
  const stampede::Scratch scratch;
  scratch.write("requests.csv", "time_s,key\n0,a\n1,b\n2,a\n");
  const auto scenario =
      Scenario::from_text("[[workload]]\ntrace = 'requests.csv'\n[cache]\nnodes = 1", scratch.path());
  CHECK(scenario.run().number("hits") == 1);
}

TEST_CASE("the library throws its own InputError for every fault of the user's") {
  const stampede::Scratch scratch;
  const Results results = Scenario::from_text(kJoin).run();
  scratch.write("summary.csv", "mine");
  const std::map<std::string, std::function<void()>> faults{
      {"missing.toml: cannot read", [&] { Scenario::from_file(scratch.path() / "missing.toml"); }},
      {"<text>:2", [] { Scenario::from_text("\nduration = 5 s").check(); }},
      {"\"nodes\"", [] { Scenario::from_text(kJoin).set("cache.node", "3").run(); }},
      {"\"hit_ratio\"", [&] { results.number("hit_rate"); }},
      {"\"verdict\"", [&] { results.text("verdikt"); }},
      {"text()", [&] { results.number("verdict"); }},
      {"\"events\"", [&] { results.table("event"); }},
      {"\"time_s\"", [&] { results.table("events").numbers("time"); }},
      {"texts()", [&] { results.table("events").numbers("name"); }},
      {"did not write", [&] { results.write(scratch.path()); }},
      {"empty function", [] { placed_by({}); }},
      {"no placement", [] { placed_by([](const auto&) { return stampede::Placement(); }).run(); }},
      {"gave the index 2", [] { placed_by(always(2)).run(); }},
      {"slots", [] { placed_by(always(0)).set("cache.nodes", "[{ name = 'a', slots = '0-9' }]").run(); }},
  };
  for (const auto& [words, fault] : faults) {
    CHECK_THROWS_AS(fault(), InputError);
    CHECK_THROWS_WITH(fault(), says(words));
  }
}

TEST_CASE("a partitioner of one's own decides where requests go") {
  const Results results = placed_by(always(1)).run();
  CHECK(requests_to(results, "b") == 400);
  CHECK(results.table("events").numbers("keys_moved") == Numbers{0});
}

TEST_CASE("a partitioner of one's own is shown each membership") {
  std::mutex mutex;
  std::set<std::string> seen;
  placed_by([&](const std::vector<Node>& nodes) {
    std::string list;
    for (const Node& node : nodes)
      list += node.name + std::to_string(std::lround(node.weight)) + node.zone + " ";
    const std::scoped_lock lock(mutex);
    seen.insert(list);
    return always(0)(nodes);
  }).run();
  CHECK(seen == std::set<std::string>{"a2east b1 ", "a2east b1 c1 "});
}

TEST_CASE("a partitioner of one's own belongs to its scenario alone, even under a built-in name") {
  const Scenario plain = Scenario::from_text(kJoin);
  const auto run_on = [&](std::size_t index) {
    return Scenario(plain).add_partitioner("ring", always(index)).run();
  };
  auto on_first = std::async(std::launch::async, run_on, 0);
  CHECK(requests_to(run_on(1), "b") == 400);
  CHECK(requests_to(on_first.get(), "a") == 400);
  CHECK(requests_to(plain.run(), "c") > 0);
}

TEST_CASE("what a partitioner of one's own throws reaches the caller") {
  const auto failing = [](const std::vector<Node>&) {
    return [](std::string_view) -> std::size_t { throw std::domain_error("mine"); };
  };
  CHECK_THROWS_AS(placed_by(failing).run(), std::domain_error);
}
