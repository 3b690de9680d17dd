#include "tests/support/scenarios.hpp"

#include <cmath>

#include "tests/support/files.hpp"

namespace stampede {
namespace {

ScenarioSource with(ScenarioSource source, const Settings& settings) {
  for (const std::string& text : settings) source.settings.push_back(parse_setting(text));
  return source;
}

}  // namespace

ScenarioSource source_of(std::string_view toml, const Settings& settings) {
  return with({project_file("tests/data/scenario.toml"), std::string(toml)}, settings);
}

ScenarioSource example(std::string_view name, const Settings& settings) {
  return with(ScenarioSource::read(project_file("examples/" + std::string(name) + ".toml")), settings);
}

RunResult run(const ScenarioSource& source) { return Experiment(load_scenario(source)).run(); }

double metric(const RunResult& result, std::string_view name) {
  return result.summary.number(name).value_or(NAN);
}

}  // namespace stampede
