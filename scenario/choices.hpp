#pragma once

#include <toml++/toml.h>

#include <vector>

#include "scenario/scenario.hpp"

namespace stampede {

/// Takes the `[choice]` table out of the document, and returns the settings with each
/// `choice.NAME=OPTION` replaced by the settings that the option stands for. Throws an `InputError` for
/// an unknown or malformed choice.
std::vector<Setting> expand_choices(toml::table& document, const ScenarioSource& source);

}  // namespace stampede
