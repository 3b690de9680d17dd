// An input is a scenario. Each NUL in it begins a setting, as `--set` takes one.

#include "scenario/scenario.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "tests/support/files.hpp"

namespace stampede {
namespace {

ScenarioSource fuzzed_source(std::string_view input) {
  const auto take = [&] {
    const std::string_view part = input.substr(0, input.find('\0'));
    input.remove_prefix(std::min(part.size() + 1, input.size()));
    return part;
  };
  ScenarioSource source{project_file("tests/data/compatibility/scenarios/fuzzed.toml"), std::string(take())};
  while (!input.empty()) source.settings.push_back(parse_setting(take()));
  return source;
}

/// A result folder holds the resolved scenario, so that must load too.
void require_loads_again(const Scenario& scenario) try {
  load_scenario({"resolved.toml", scenario.resolved});
} catch (const InputError& error) {
  throw std::logic_error(error.what() + ("\n" + scenario.resolved));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  require_loads_again(load_scenario(fuzzed_source({reinterpret_cast<const char*>(data), size})));
  return 0;
} catch (const InputError&) {
  return 0;
}

}  // namespace stampede
