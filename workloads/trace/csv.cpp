#include <memory>
#include <optional>

#include "base/table/table_reader.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/verbs.hpp"

namespace stampede {
namespace {

/// A table with a key, and perhaps a time, an operation, a size and a TTL, under headers of the user's
/// choice.
class CsvTrace final : public FormatReader {
 public:
  explicit CsvTrace(const TraceOptions& options)
      : table_(options.file, {key_header(options.columns)}),
        key_(table_.column(key_header(options.columns))),
        time_(locate(options.columns.time, "time_s")),
        op_(locate(options.columns.op, "op")),
        size_(locate(options.columns.size, "size")),
        ttl_(locate(options.columns.ttl, "ttl")),
        paced_(options.paced) {
    if (options.all_reads) op_ = ttl_ = std::nullopt;
  }

  const TraceEntry* next() override {
    if (!table_.next_row()) return nullptr;
    TraceRecord& record = entry_.record;
    entry_.line = table_.line();
    if (time_ && !paced_) record.time = table_.timestamp(*time_);
    record.key = table_.filled_text(key_);
    if (op_) read_operation(table_.filled_text(*op_));
    // Many rows have no size or TTL to state, so those cells may be empty.
    if (size_) record.size = table_.text(*size_).empty() ? 0 : table_.whole_number(*size_);
    if (ttl_) entry_.set_ttl(table_.text(*ttl_).empty() ? Duration{} : table_.duration(*ttl_));
    return &entry_;
  }

  double progress() const override { return table_.progress(); }
  bool has_times() const override { return time_.has_value(); }
  bool has_operations() const override { return op_.has_value(); }

 private:
  static std::string_view key_header(const TraceColumns& columns) {
    return columns.key.empty() ? "key" : std::string_view(columns.key);
  }

  std::optional<TableColumn> locate(std::string_view chosen, std::string_view usual) const {
    return chosen.empty() ? table_.find_column(usual) : table_.column(chosen);
  }

  void read_operation(std::string_view word) {
    const TraceVerb* verb = find_verb(word);
    if (verb == nullptr) table_.fail(unknown_verb(word));
    entry_.record.operation = verb->operation;
    entry_.role = verb->role;
  }

  TableReader table_;
  TableColumn key_;
  std::optional<TableColumn> time_;
  std::optional<TableColumn> op_;
  std::optional<TableColumn> size_;
  std::optional<TableColumn> ttl_;
  bool paced_;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_csv(const TraceOptions& options) {
  return std::make_unique<CsvTrace>(options);
}

}  // namespace stampede
