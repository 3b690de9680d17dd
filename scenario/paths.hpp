#pragma once

#include <toml++/toml.h>

#include <span>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"

namespace stampede {

// A path names a key of a scenario as `--set` does.

/// Returns whether the path is that of the table, or of something in it.
inline bool is_within(std::string_view path, std::string_view table) {
  return path.starts_with(table) && (path.size() == table.size() || path[table.size()] == '.');
}

/// Returns the path with its workload, event or hot key named by its position.
std::string numbered_path(const toml::table& document, const std::string& path);

/// Makes each key of `[uncertain]` a whole path, whether or not it was written in quotes.
void flatten_ranges(toml::table& document);

/// Takes the keys that these settings make certain out of `[uncertain]`.
void drop_ranges_of(std::span<const Setting> settings, toml::table& document);

}  // namespace stampede
