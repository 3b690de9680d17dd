#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace stampede {

/// A file that some production program reads or prints.
struct ImportFile {
  std::string name;
  std::string text;
  /// This is the pool that the user chose, if the file has several.
  std::optional<std::string> pool;

  Origin at(std::size_t line) const { return {name, line}; }
};

/// Returns the words of each line.
std::vector<std::vector<std::string>> words_by_line(const std::string& text);

}  // namespace stampede
