#include <memory>

#include "base/table/ascii.hpp"
#include "base/table/line_reader.hpp"
#include "workloads/trace/formats.hpp"

namespace stampede {
namespace {

/// One key a line. Padding is dropped, as it is in a CSV.
class KeysTrace final : public FormatReader {
 public:
  explicit KeysTrace(const TraceOptions& options) : lines_(options.file) {}

  const TraceEntry* next() override {
    while (const auto line = lines_.next()) {
      entry_.record.key = unpadded(*line);
      entry_.line = lines_.line();
      if (!entry_.record.key.empty()) return &entry_;
    }
    return nullptr;
  }

  double progress() const override { return lines_.progress(); }
  bool has_times() const override { return false; }
  bool has_operations() const override { return false; }

 private:
  LineReader lines_;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_keys(const TraceOptions& options) {
  return std::make_unique<KeysTrace>(options);
}

}  // namespace stampede
