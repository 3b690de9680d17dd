#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace stampede {

struct KeySpec {
  std::string_view name;
  /// This is the default as TOML. It is empty if there is none, or if it depends on other keys.
  std::string_view fallback = {};
};

/// The keys of one kind of table in a scenario.
struct TableSpec {
  std::string_view name;
  std::vector<KeySpec> keys;
};

/// Returns every table except the policies, whose rows declare their own options. The top level
/// is named "scenario".
std::span<const TableSpec> scenario_schema();

}  // namespace stampede
