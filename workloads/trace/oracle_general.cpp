#include <boost/endian/conversion.hpp>
#include <fmt/core.h>

#include <memory>

#include "base/error.hpp"
#include "base/table/byte_source.hpp"
#include "workloads/trace/formats.hpp"

namespace stampede {
namespace {

/// libCacheSim's binary format. A record is packed and little-endian: the time in seconds (4 bytes), the key
/// (8), the size (4), and the position of the key's next request (8), which only an oracle needs.
class OracleGeneralTrace final : public FormatReader {
 public:
  explicit OracleGeneralTrace(const TraceOptions& options) : bytes_(options.file), paced_(options.paced) {}

  const TraceEntry* next() override {
    if (bytes_.pending().size() < kRecordSize && !refill()) return nullptr;
    const auto* bytes = reinterpret_cast<const unsigned char*>(bytes_.pending().data());
    if (!paced_) entry_.record.time = std::chrono::seconds{boost::endian::load_little_u32(bytes)};
    entry_.record.number = boost::endian::load_little_u64(bytes + 4);
    entry_.record.size = boost::endian::load_little_u32(bytes + 12);
    ++entry_.line;
    bytes_.consume(kRecordSize);
    return &entry_;
  }

  double progress() const override { return bytes_.progress(); }
  bool has_operations() const override { return false; }

 private:
  static constexpr std::size_t kRecordSize = 24;

  bool refill() {
    while (bytes_.read_more(entry_.line + 1)) {
      if (bytes_.pending().size() >= kRecordSize) return true;
    }
    if (bytes_.pending().empty()) return false;
    throw InputError(
        {bytes_.file(), entry_.line + 1},
        fmt::format("the file is truncated, or is not oracle-general: this record has {} of {} bytes",
                    bytes_.pending().size(), kRecordSize));
  }

  ByteSource bytes_;
  bool paced_;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_oracle_general(const TraceOptions& options) {
  return std::make_unique<OracleGeneralTrace>(options);
}

}  // namespace stampede
