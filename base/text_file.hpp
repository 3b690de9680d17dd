#pragma once

#include <filesystem>
#include <string>

namespace stampede {

/// The file that a word on the command line names, where `-` is standard input.
inline std::filesystem::path input_named(const std::string& word) {
  return word == "-" ? "/dev/stdin" : word;
}

/// The whole of a small UTF-8 file, such as a scenario, without its byte order mark. A lone CR becomes LF.
/// Throws `InputError` if it cannot be read, is UTF-16 or is larger than 16 MiB.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace stampede
