#include "base/decoder.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <new>

#include "base/error.hpp"

namespace stampede {
namespace {

class PlainDecoder final : public Decoder {
 public:
  std::size_t decode(std::string_view& input, std::span<char> output) override {
    const std::size_t count = input.copy(output.data(), output.size());
    input.remove_prefix(count);
    return count;
  }
  bool is_complete() const override { return true; }
};

/// zlib's `gzread` would silently drop anything after the last member, so this calls `inflate`.
class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() {
    constexpr int kExpectGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kExpectGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }
  GzipDecoder(const GzipDecoder&) = delete;
  GzipDecoder& operator=(const GzipDecoder&) = delete;

  std::size_t decode(std::string_view& input, std::span<char> output) override {
    // Tape archivers pad a file with zeros, and gzip accepts that.
    while (between_members_ && input.starts_with('\0')) input.remove_prefix(1);
    if (between_members_ && input.empty()) return 0;
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw InputError(
          fmt::format("the gzip data is corrupt: {}", stream_.msg != nullptr ? stream_.msg : zError(status)));
    }
    input.remove_prefix(input.size() - stream_.avail_in);
    between_members_ = status == Z_STREAM_END;
    if (between_members_) inflateReset(&stream_);
    return output.size() - stream_.avail_out;
  }
  bool is_complete() const override { return between_members_; }

 private:
  z_stream stream_{};
  bool between_members_ = false;
};

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() {
    if (!context_) throw std::bad_alloc();
    // Large traces are often packed with `zstd --long`, which the default limit refuses.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  std::size_t decode(std::string_view& input, std::span<char> output) override {
    if (between_frames_ && input.empty()) return 0;
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(status) != 0) {
      throw InputError(fmt::format("the zstd data is corrupt: {}", ZSTD_getErrorName(status)));
    }
    input.remove_prefix(from.pos);
    between_frames_ = status == 0;
    return to.pos;
  }
  bool is_complete() const override { return between_frames_; }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
  bool between_frames_ = false;
};

struct ForeignPacking {
  std::string_view magic;
  std::string_view name;
};

constexpr auto kForeignPackings = std::to_array<ForeignPacking>({{"\xfd\x37zXZ", "xz"},
                                                                 {"BZh91AY&SY", "bzip2"},
                                                                 {"\x04\x22\x4d\x18", "lz4"},
                                                                 {"PK\x03\x04", "zip (or a workbook)"}});

}  // namespace

std::unique_ptr<Decoder> decoder_for(std::string_view start) {
  if (start.starts_with("\x1f\x8b\x08")) return std::make_unique<GzipDecoder>();
  const bool is_skippable_frame =
      start.size() >= 4 && (start[0] & 0xf0) == 0x50 && start.substr(1, 3) == "\x2a\x4d\x18";
  if (start.starts_with("\x28\xb5\x2f\xfd") || is_skippable_frame) return std::make_unique<ZstdDecoder>();
  for (const auto& [magic, name] : kForeignPackings) {
    if (start.starts_with(magic)) {
      throw InputError(fmt::format("the file is packed as {}; give it plain, or as gzip or zstd", name));
    }
  }
  return std::make_unique<PlainDecoder>();
}

}  // namespace stampede
