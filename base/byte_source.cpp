#include "base/byte_source.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace stampede {

ByteSource::ByteSource(const std::filesystem::path& file) : block_(1 << 16, '\0') {
  file_.open(file, std::ios::binary);
  blaming({file.string()}, [&] {
    read_block();
    decoder_ = decoder_for(undecoded_);
  });
  std::error_code has_no_size;
  size_ = std::filesystem::file_size(file, has_no_size);
}

void ByteSource::read_block() {
  file_.read(block_.data(), std::ssize(block_));
  if (!file_ && !file_.eof()) throw InputError(std::string("cannot read the file: ") + std::strerror(errno));
  undecoded_ = std::string_view(block_.data(), file_.gcount());
  bytes_read_ += undecoded_.size();
}

std::size_t ByteSource::read(std::span<char> output) {
  while (true) {
    if (const std::size_t count = decoder_->decode(undecoded_, output); count > 0) return count;
    if (undecoded_.empty()) read_block();
    if (!undecoded_.empty()) continue;
    if (!decoder_->is_complete()) throw InputError("the file is truncated: its compressed data ends early");
    return 0;
  }
}

double ByteSource::progress() const {
  const auto used = static_cast<double>(bytes_read_ - undecoded_.size());
  return std::min(1.0, used / std::max(1.0, static_cast<double>(size_)));
}

}  // namespace stampede
