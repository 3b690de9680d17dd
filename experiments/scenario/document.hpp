#pragma once

#include <toml++/toml.h>

#include "experiments/scenario/scenario.hpp"

namespace stampede {

/// The source's TOML with its settings applied. Every value remembers the line or the flag that gave it.
toml::table parse_document(const ScenarioSource& source);

/// Where a value came from; `otherwise` if it came from no text.
Origin origin_of(const toml::node& node, const Origin& otherwise);

/// As TOML, on one line.
std::string to_toml(const toml::node& node);
std::string to_toml(std::string_view text);

}  // namespace stampede
