#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace stampede {

/// A window that slides over a file's content. The file is plain, gzip or zstd, as its first bytes tell.
class ByteSource {
 public:
  /// Throws `InputError` if the file cannot be read or is packed in some other way.
  explicit ByteSource(const std::filesystem::path& file);
  ~ByteSource();
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  /// The bytes that have been read and not consumed, valid until `read_more`. A NUL follows them.
  std::string_view pending() const { return {window_.data() + begin_, end_ - begin_}; }
  void consume(std::size_t count) { begin_ += count; }
  /// Adds to `pending`, or returns false at the end. Damage is an `InputError` that names `line`.
  bool read_more(std::size_t line);

  const std::string& file() const { return file_; }
  /// The share of the file read so far.
  double progress() const;

 private:
  struct Stream;

  std::string file_;
  std::unique_ptr<Stream> stream_;
  std::string window_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace stampede
