#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stampede {

using Words = std::vector<std::string>;

struct Usage {
  double cpu_s = 0;
  double wall_s = 0;
  double peak_bytes = 0;
};

/// Runs a program to its end, with its standard output in a file. Throws unless it succeeds.
/// Linux counts the parent's peak memory toward the child's, so the caller must stay small.
Usage run_child(Words command, const std::filesystem::path& output);

}  // namespace stampede
