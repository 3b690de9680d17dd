#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_source.hpp"
#include "base/error.hpp"

namespace stampede {

inline constexpr std::size_t kLongestLine = 16 << 20;

/// Streams the lines of a file, which may end in LF, CRLF or CR. A UTF-8 byte order mark is dropped, and all
/// other bytes stay as they are. A NUL byte, which UTF-16 has too, and a line that is too long are
/// `InputError`s.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& file);
  /// Reads `text`, which must outlive the reader. `file` is the name that messages give.
  LineReader(std::string file, std::string_view text) : file_(std::move(file)), text_(text) {}

  /// Returns the next line without its end, or none after the last. It is valid until the next call.
  std::optional<std::string_view> next();
  /// Returns the next line that is not empty.
  std::optional<std::string_view> next_filled() {
    while (const auto text = next()) {
      if (!text->empty()) return text;
    }
    return std::nullopt;
  }

  /// Returns the text after the latest line, as far as it has been read.
  std::string_view ahead() const { return std::string_view(buffer_).substr(start_); }

  /// Returns the number of the latest line, counting from 1.
  std::size_t line() const { return line_; }
  const std::string& file() const { return file_; }
  double progress() const { return bytes_ ? bytes_->progress() : 1; }
  /// Throws an `InputError` about the latest line.
  [[noreturn]] void fail(std::string_view message) const { throw InputError({file(), line_}, message); }

 private:
  /// Adds a block to what is left of the buffer. Returns false at the end.
  bool read_block();

  std::string file_;
  /// The bytes come from the one or the other.
  std::unique_ptr<ByteSource> bytes_;
  std::string_view text_;
  std::string buffer_;
  std::size_t start_ = 0;
  /// This is true if the buffer has no CR and no NUL, so that a line's end is quicker to find.
  bool is_plain_ = true;
  std::size_t line_ = 0;
};

/// Returns the next key of a file that has one on each line. Padding and blank lines are dropped.
std::optional<std::string_view> next_listed_key(LineReader& lines);

/// Returns all the keys of such a file. A file with no key is an `InputError`.
std::vector<std::string> read_key_list(const std::filesystem::path& file);

}  // namespace stampede
