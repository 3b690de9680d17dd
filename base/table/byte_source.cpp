#include "base/table/byte_source.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "base/table/decoder.hpp"

namespace stampede {
namespace {

constexpr std::size_t kBlockSize = 1 << 16;

}  // namespace

struct ByteSource::Stream {
  explicit Stream(const std::filesystem::path& path) : file(path, std::ios::binary) {
    read_block();
    decoder = decoder_for(undecoded);
    std::error_code has_no_size;  // A pipe has none, and its progress stays at 0.
    size = std::filesystem::file_size(path, has_no_size);
  }

  void read_block() {
    file.read(block.data(), kBlockSize);
    if (!file && !file.eof()) throw InputError(std::string("cannot read the file: ") + std::strerror(errno));
    undecoded = std::string_view(block.data(), file.gcount());
    bytes_read += undecoded.size();
  }

  /// Returns 0 only at the end.
  std::size_t read(std::span<char> output) {
    while (true) {
      if (const std::size_t count = decoder->decode(undecoded, output); count > 0) return count;
      if (undecoded.empty()) read_block();
      if (!undecoded.empty()) continue;
      if (!decoder->is_complete()) throw InputError("the file is truncated: its compressed data ends early");
      return 0;
    }
  }

  std::array<char, kBlockSize> block{};
  std::ifstream file;
  std::string_view undecoded;
  std::unique_ptr<Decoder> decoder;
  std::uintmax_t size = 0;
  std::uintmax_t bytes_read = 0;
};

ByteSource::ByteSource(const std::filesystem::path& file) : file_(file.string()) {
  try {
    stream_ = std::make_unique<Stream>(file);
  } catch (const InputError& error) {
    throw InputError(Origin{file_}, error.what());
  }
}

ByteSource::~ByteSource() = default;

bool ByteSource::read_more(std::size_t line) {
  if (begin_ > 0) std::memmove(window_.data(), window_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  window_.resize(std::max(window_.size(), end_ + kBlockSize));
  try {
    const std::size_t count = stream_->read({window_.data() + end_, kBlockSize});
    end_ += count;
    window_[end_] = '\0';
    return count > 0;
  } catch (const InputError& error) {
    throw InputError({file_, line}, error.what());
  }
}

double ByteSource::progress() const {
  const auto used = static_cast<double>(stream_->bytes_read - stream_->undecoded.size());
  return std::min(1.0, used / std::max(1.0, static_cast<double>(stream_->size)));
}

}  // namespace stampede
