#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stampede {

struct Finished {
  int status;
  std::string out;
  std::string err;
};

/// Runs a line of `sh` in a folder. `$STAMPEDE` is the built program.
Finished shell(const std::filesystem::path& folder, const std::string& line);

/// Runs the built program in a folder, with exactly these words.
Finished program(const std::filesystem::path& folder, const std::vector<std::string>& words);

/// As one word for `sh`.
std::string shell_word(const std::string& text);

}  // namespace stampede
