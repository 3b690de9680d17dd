#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/decoder.hpp"

namespace stampede {

/// Streams a file's content. The file is plain, gzip or zstd, as its first bytes tell.
class ByteSource {
 public:
  /// Throws an `InputError` that names the file if it cannot be read or is compressed in some other way.
  explicit ByteSource(const std::filesystem::path& file);

  /// Writes some bytes to `output` and returns how many, which is 0 only at the end of the file.
  /// Damage is an `InputError` that does not name the file, because only the caller knows the line.
  std::size_t read(std::span<char> output);

  /// Returns the share of the file that has been read. A pipe has no size, so its progress stays at 0.
  double progress() const;

 private:
  void read_block();

  std::ifstream file_;
  std::string block_;
  std::string_view undecoded_;
  std::unique_ptr<Decoder> decoder_;
  std::uintmax_t size_ = 0;
  std::uintmax_t bytes_read_ = 0;
};

}  // namespace stampede
