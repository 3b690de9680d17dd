#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stampede {

struct ImportRequest {
  /// There may be a topology, dumps of statistics, captures and pg_stat_statements, in any order.
  std::vector<std::filesystem::path> files;
  /// This is the format of the only file, or of any file among several whose format cannot be detected.
  std::optional<std::string> format;
  /// This chooses a pool or an upstream, when the topology has several.
  std::optional<std::string> pool;
};

/// Returns a scenario in TOML that runs as it is. Each value's comment names the file that it came from, or
/// says that it is a guess. Throws an `InputError` if a file is broken or its placement cannot be reproduced.
std::string import_scenario(const ImportRequest& request);

}  // namespace stampede
