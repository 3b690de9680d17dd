// An input's first byte picks the format, and its second the options. The rest is the file.

#include "workloads/trace/trace.hpp"

#include <cstdint>
#include <stdexcept>

#include "base/error.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

/// One row of `meta-kv` may stand for billions of records.
constexpr int kMostRecordsRead = 10'000;

void read_in_order(const TraceOptions& options) {
  const auto reader = open_trace(options);
  Time last{};
  for (int count = 0; count < kMostRecordsRead; ++count) {
    const TraceRecord* record = reader->next();
    if (record == nullptr) return;
    if (record->time < last) throw std::logic_error("time went back");
    last = record->time;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static const Scratch scratch;
  if (size < 2) return 0;
  const std::vector<std::string_view> formats = trace_format_names();
  read_in_order({.file = scratch.write("trace", {reinterpret_cast<const char*>(data) + 2, size - 2}),
                 .format = std::string(formats[data[0] % formats.size()]),
                 .all_reads = (data[1] & 1) != 0,
                 .drop_fills = (data[1] & 2) != 0,
                 .paced = (data[1] & 4) != 0});
  return 0;
} catch (const InputError&) {
  return 0;
}

}  // namespace stampede
