// Release 1.1 wrote each of these scenarios into a result folder.

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

ScenarioSource written_by_1_1(const std::string& name) {
  return ScenarioSource::read(project_file("tests/data/compatibility/refused-1.1/" + name + ".toml"));
}

TEST_CASE("a stored scenario that is now refused runs only because of its version, and is then up to date") {
  ScenarioSource source = written_by_1_1(
      GENERATE("names", "quiet-start", "hot-keys", "range", "thousands", "warmup", "postponed"));
  CAPTURE(source.file);
  const RunResult result = run(source);
  CHECK(run(ScenarioSource{source.file, result.scenario}).run.total == result.run.total);
  source.text.erase(0, source.text.find('\n'));
  CHECK_THROWS_AS(run(source), InputError);
}

TEST_CASE("a stored scenario that is now refused keeps its meaning") {
  const auto model_of = [](const std::string& name) { return load_scenario(written_by_1_1(name)).model; };
  CHECK(model_of("names").cache.value().members.at(0).name == "1O");
  CHECK(model_of("names").cache.value().zones == std::vector<std::string>{"a,b"});
  CHECK_FALSE(model_of("quiet-start").starts_warm);
  REQUIRE(model_of("hot-keys").hot_keys.size() == 1);
  CHECK(model_of("hot-keys").hot_keys[0].keys == std::vector<std::string>{"post:1"});
  CHECK(model_of("range").database.service.mean() == 2ms);
  CHECK(model_of("thousands").workloads[0].rate.at(10s) == 1.25);
  CHECK(model_of("warmup").counted_from() == 2s);
  CHECK(model_of("loaded-trace").workloads[0].speed == 1);
}

TEST_CASE("a setting on top of a stored scenario is held to today's rules") {
  ScenarioSource source = written_by_1_1("names");
  source.settings.push_back({"cache.nodes", "2O"});
  CHECK_THROWS_WITH(load_scenario(source), says("--set cache.nodes"));
}

}  // namespace
}  // namespace stampede
