#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace stampede {

struct ImportRequest {
  std::filesystem::path file;
  /// `twemproxy`, `redis-cluster` or `nginx`. If unset, it is recognised from the content.
  std::optional<std::string> format;
  /// Which pool or upstream, when the file has several.
  std::optional<std::string> pool;
};

/// A commented scenario in TOML whose cache places keys as the file's cluster does. It runs as it is, with
/// placeholders for what the file cannot tell. Throws `InputError` if the placement cannot be reproduced.
std::string import_scenario(const ImportRequest& request);

}  // namespace stampede
