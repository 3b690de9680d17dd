#pragma once

#include <toml++/toml.h>

#include <vector>

#include "scenario/programs/program.hpp"

namespace stampede {

/// Returns the defaults that follow from the program which a scenario names, and from its spare nodes. Where
/// two have the same key, the first one holds. A fault in the document is left for its reader to report.
std::vector<Preset> presets_for(const toml::table& document);

}  // namespace stampede
