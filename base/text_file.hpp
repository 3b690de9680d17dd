#pragma once

#include <filesystem>
#include <string>

#include "base/units.hpp"

namespace stampede {

/// Returns the file that a command-line argument names. The argument `-` means standard input.
inline std::filesystem::path input_named(const std::string& word) {
  return word == "-" ? "/dev/stdin" : word;
}

/// Returns the whole text of a file such as a scenario, as UTF-8 with no byte order mark. Such a mark may
/// name another encoding; a byte that is no part of a character becomes U+FFFD. A lone CR becomes LF. The
/// file may be compressed. Throws an `InputError` if it cannot be read or is larger than `limit`.
std::string read_text_file(const std::filesystem::path& file, Bytes limit = 16 << 20);

}  // namespace stampede
