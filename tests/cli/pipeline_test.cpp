#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <nlohmann/json.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/table/table_reader.hpp"
#include "base/text_file.hpp"
#include "tests/cli/workplace.hpp"
#include "tests/support/catch.hpp"

namespace stampede {
namespace {

/// It has 100 requests a second until 3 s and 300 after, which makes 1,800. Over the last 5 s they average
/// 180 a second at 5 s and 220 at 6 s, so the roll begins then.
constexpr std::string_view kGatedJoin = R"(duration = "8s"
workload = [{ rate = [["3s", 100], ["3s", 300]], arrivals = "constant", keys = 500 }]
cache = { nodes = 2, capacity = 50 }
expect = { requests = "> 1000" }
[[event]]
name = "grow"
at = "2s"
action = "join"
nodes = 2
every = "1s"
when = { requests = "> 200" }
)";

/// Maps the option and the name of each test case to whether it passed.
using JunitCases = std::map<std::pair<std::string, std::string>, bool>;

JunitCases junit_cases(const Workplace& here) {
  boost::property_tree::ptree document;
  boost::property_tree::read_xml((here.path() / "junit.xml").string(), document);
  const boost::property_tree::ptree& suite = document.get_child("testsuites.testsuite");
  JunitCases cases;
  int failures = 0;
  for (const auto& [tag, test] : suite) {
    if (tag != "testcase") continue;
    const bool has_passed = test.count("failure") == 0;
    cases[{test.get<std::string>("<xmlattr>.classname"), test.get<std::string>("<xmlattr>.name")}] =
        has_passed;
    failures += has_passed ? 0 : 1;
  }
  CHECK(suite.get<int>("<xmlattr>.tests") == std::ssize(cases));
  CHECK(suite.get<int>("<xmlattr>.failures") == failures);
  return cases;
}

TEST_CASE("the results say how long each step waited, and what the roll took in all") {
  const Workplace here;
  here.write("gated.toml", kGatedJoin);
  const Finished finished = here.stampede({"run", "gated.toml", "--json"});
  CHECK(read_text_file(here.path() / "out/gated/steps.csv") ==
        "time_s,event,step,waited_s\n6,grow,1,4\n7,grow,2,0\n");
  const nlohmann::json event = nlohmann::json::parse(finished.out).at("events").at(0);
  CHECK(event.at("time_s").get<double>() == 6);
  CHECK(event.at("end_s").get<double>() == 7);
  CHECK(event.at("waited_s").get<double>() == 4);
}

TEST_CASE("a roll that is stopped fails the pipeline, although its figures are met") {
  const Workplace here;
  here.write("gated.toml", std::string(kGatedJoin) + "stop_when = { requests = '> 160' }\n");
  const Finished finished = here.stampede({"run", "gated.toml", "--json", "--junit", "junit.xml"});
  CHECK(finished.status == 3);
  CHECK_THAT(finished.err, says("was stopped by its `stop_when`"));
  CHECK_THAT(read_text_file(here.path() / "out/gated/events.csv"), says(",stopped,"));
  CHECK_FALSE(nlohmann::json::parse(finished.out).at("expectations_met").get<bool>());
  CHECK(junit_cases(here) == JunitCases{{{"gated", "requests > 1000"}, false}});
}

TEST_CASE("the JSON gives the metrics of summary.csv") {
  const Workplace here;
  const Finished finished = here.stampede({"run", "join.toml", "--json"});
  const nlohmann::json summary = nlohmann::json::parse(finished.out).at("summary");
  CHECK(summary.at("requests").get<int>() == 400);
  std::size_t rows = 0;
  for (TableReader table(here.path() / "out/join/summary.csv", {"metric"}); table.next_row(); ++rows) {
    const std::string name(table.text({0}));
    const std::string text(table.text({1}));
    const nlohmann::json& value = summary.at(name);
    CAPTURE(name);
    CHECK(value.is_string() == name.ends_with("verdict"));
    if (value.is_number()) {
      CHECK(value.get<double>() == Approx(std::stod(text)));
    } else {
      CHECK((value.is_null() ? "" : value.get<std::string>()) == text);
    }
  }
  CHECK(rows == summary.size());
}

TEST_CASE("each command gives one answer in its status, its JSON and its JUnit") {
  const auto [command, option] = GENERATE(table<std::string, std::string>({
      {"run join.toml", "join"},
      {"estimate join.toml", "join"},
      {"compare join.toml --vary cache.nodes=1,2 --repeat 1", "cache.nodes=2"},
      {"plan join.toml --min cache.nodes=1..2 --repeat 2", ""},
  }));
  const bool is_met = GENERATE(true, false);
  const std::string condition = is_met ? "> 300" : "> 500";
  CAPTURE(command, condition);
  const Workplace here;
  const Finished finished =
      here.sh("$STAMPEDE " + command + " --json --junit junit.xml --set 'expect.requests=" + condition + "'");
  CHECK(finished.status == (is_met ? 0 : 3));
  CHECK(nlohmann::json::parse(finished.out).at("expectations_met").get<bool>() == is_met);
  int found = 0;
  for (const auto& [names, has_passed] : junit_cases(here)) {
    if (names.second != "requests " + condition) continue;
    CHECK(has_passed == is_met);
    found += option.empty() || names.first == option ? 1 : 0;
  }
  CHECK(found == 1);
}

TEST_CASE("users' text stays text in JSON and JUnit") {
  const std::string text = R"(é "<b>" &amp; \n ]]>)";
  const Workplace here;
  here.write(text + ".toml", std::string(Workplace::kScenario) + "name = '" + text + "'\n");
  const Finished finished = here.stampede({"run", text + ".toml", "--json", "--junit", "junit.xml", "--out",
                                           "o", "--set", "expect.requests=< 500"});
  CHECK(nlohmann::json::parse(finished.out).at("events").at(0).at("name").get<std::string>() == text);
  CHECK(junit_cases(here) == JunitCases{{{text, "requests < 500"}, true}});
}

TEST_CASE("a JUnit report replaces an earlier report, and no other file") {
  const Workplace here;
  for (int i = 0; i < 2; ++i) CHECK(here.stampede({"run", "join.toml", "--junit", "junit.xml"}).status == 0);
  CHECK(here.stampede({"run", "join.toml", "--junit", "join.toml"}).status == 2);
  CHECK(read_text_file(here.path() / "join.toml") == Workplace::kScenario);
}

TEST_CASE("a gate or a change that cannot work is refused with its line and the fix") {
  const auto [lines, fix] = GENERATE(table<std::string, std::string>({
      {"when = { hit_rato = '> 5%' }\naction = 'flush'", R"(did you mean "hit_ratio")"},
      {"stop_when = { failed_rate = '> 5%' }\naction = 'flush'", R"(did you mean "failed_ratio")"},
      {"when = { hit_ratio = 0.9 }\naction = 'flush'", "a comparison in quotes"},
      {"action = 'flush'\ntier = 'clients'", "use restart, join or leave"},
      {"nodes = ['web-1']\naction = 'leave'\ntier = 'clients'", "a count, as clients have no names"},
      {"nodes = 100\naction = 'leave'\ntier = 'clients'", "one must stay; lower `nodes`"},
      {"values = { 'cache.capacity' = '1MiB' }\naction = 'set'", "write both in one unit"},
  }));
  const Workplace here;
  here.write("bad.toml", std::string(Workplace::kScenario) + "[[event]]\nat = '3s'\n" + lines);
  const Finished finished = here.stampede({"run", "bad.toml"});
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, says("bad.toml:15"));
  CHECK_THAT(finished.err, says(fix));
}

}  // namespace
}  // namespace stampede
