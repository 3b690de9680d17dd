#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "studies/run/experiment.hpp"

namespace stampede {

/// Each as `--set` takes it: "cache.nodes=6".
using Settings = std::vector<std::string>;

/// A scenario from its text, as if it were the file `scenario.toml` in `tests/data`.
ScenarioSource source_of(std::string_view toml, const Settings& settings = {});
/// One of the bundled examples, by its name without `.toml`.
ScenarioSource example(std::string_view name, const Settings& settings = {});

RunResult run(const ScenarioSource& source);
inline RunResult run(std::string_view toml, const Settings& settings = {}) {
  return run(source_of(toml, settings));
}

/// A number from the summary; NaN, which equals nothing, if it has no value.
double metric(const RunResult& result, std::string_view name);

}  // namespace stampede
