#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/table/byte_source.hpp"

namespace stampede {

inline constexpr std::size_t kLongestLine = 16 << 20;

/// Streams the lines of a text file, which may end in LF, CRLF or CR. A byte order mark is dropped.
/// UTF-16, a NUL byte and a line longer than `kLongestLine` are `InputError`s.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& file);

  /// The next line without its end, valid until the next call. None at the end of the file.
  std::optional<std::string_view> next();
  /// The same, passing over empty lines.
  std::optional<std::string_view> next_filled() {
    while (const auto text = next()) {
      if (!text->empty()) return text;
    }
    return std::nullopt;
  }

  /// What has been read past the latest line: at the start of a file, some tens of kilobytes.
  std::string_view ahead() const { return bytes_.pending(); }
  /// The number of the latest line, from 1.
  std::size_t line() const { return line_; }
  const std::string& file() const { return bytes_.file(); }
  double progress() const { return bytes_.progress(); }
  /// Throws an `InputError` about the latest line.
  [[noreturn]] void fail(std::string_view message) const { throw InputError({file(), line_}, message); }

 private:
  ByteSource bytes_;
  std::size_t line_ = 0;
};

/// The next key of a file with one a line. Padding is dropped, as it is in a CSV, and blank lines are passed
/// over.
std::optional<std::string_view> next_listed_key(LineReader& lines);

/// All the keys of such a file. One with no key is an `InputError`.
std::vector<std::string> read_key_list(const std::filesystem::path& file);

}  // namespace stampede
