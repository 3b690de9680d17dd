#include <boost/endian/conversion.hpp>
#include <fmt/core.h>

#include <cstring>
#include <memory>

#include "base/byte_source.hpp"
#include "base/error.hpp"
#include "workloads/trace/formats.hpp"

namespace stampede {
namespace {

/// Reads libCacheSim's binary format. A record is packed and little-endian: the time in seconds (4 bytes),
/// the key (8), the size (4), and the position of the key's next request (8), which only an oracle needs.
class OracleGeneralTrace final : public FormatReader {
 public:
  explicit OracleGeneralTrace(const TraceOptions& options)
      : file_(options.file.string()),
        bytes_(options.file),
        all_reads_(options.all_reads),
        paced_(options.paced) {}

  const TraceEntry* next() override {
    while (end_ - begin_ >= kRecordSize || refill()) {
      const auto* bytes = reinterpret_cast<const unsigned char*>(block_.data() + begin_);
      begin_ += kRecordSize;
      ++entry_.line;
      if (!paced_) entry_.record.time = std::chrono::seconds{boost::endian::load_little_u32(bytes)};
      entry_.record.number = boost::endian::load_little_u64(bytes + 4);
      entry_.record.size = boost::endian::load_little_u32(bytes + 12);
      if (entry_.record.size > 0 || all_reads_) return &entry_;
      ++empty_records_;
    }
    return nullptr;
  }

  double progress() const override { return bytes_.progress(); }
  bool has_operations() const override { return false; }

  std::vector<std::string> warnings() const override {
    if (empty_records_ == 0) return {};
    return {
        fmt::format("Records of size 0 were left out, as libCacheSim leaves them out: {} of them. Set "
                    "`all_reads` to replay them.",
                    empty_records_)};
  }

 private:
  static constexpr std::size_t kRecordSize = 24;

  bool refill() {
    std::memmove(block_.data(), block_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    const Origin origin{file_, entry_.line + 1};
    while (const std::size_t count =
               blaming(origin, [&] { return bytes_.read(std::span(block_).subspan(end_)); })) {
      if ((end_ += count) >= kRecordSize) return true;
    }
    if (end_ == 0) return false;
    throw InputError(
        origin, fmt::format("the file is truncated, or is not oracle-general: this record has {} of {} bytes",
                            end_, kRecordSize));
  }

  std::string file_;
  ByteSource bytes_;
  std::vector<char> block_ = std::vector<char>(1 << 16);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t empty_records_ = 0;
  bool all_reads_;
  bool paced_;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_oracle_general(const TraceOptions& options) {
  return std::make_unique<OracleGeneralTrace>(options);
}

}  // namespace stampede
