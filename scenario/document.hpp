#pragma once

#include <toml++/toml.h>

#include "scenario/scenario.hpp"

namespace stampede {

/// Returns the source's TOML in today's spelling, with its settings applied. Every value remembers the line
/// or the flag that gave it.
toml::table parse_document(const ScenarioSource& source);

/// Returns where a value came from, or `otherwise` if it was not parsed from text.
Origin origin_of(const toml::node& node, const Origin& otherwise);

/// These format a value as TOML on one line.
std::string to_toml(const toml::node& node);
std::string to_toml(std::string_view text);

/// Puts a key in quotes if it needs them, as the name of a workload may.
std::string key_text(std::string_view key);
/// Returns a value of a scenario as `--set` would take it.
std::string setting_value_of(const toml::node& value);

}  // namespace stampede
