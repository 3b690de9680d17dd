#pragma once

#include <filesystem>
#include <string>

#include "results/files/manifest.hpp"

namespace stampede {

/// A folder of results that is read back, perhaps after a copy that did not finish.
class SavedFolder {
 public:
  explicit SavedFolder(std::filesystem::path folder);

  bool has(const std::string& name) const { return exists(folder_ / name); }
  /// Returns the file's path. Throws an `InputError` if it is missing or cut short.
  std::filesystem::path whole(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  Manifest manifest_;
};

}  // namespace stampede
