#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "base/ascii.hpp"
#include "base/table/table_reader.hpp"
#include "base/table/titles.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/verbs.hpp"

namespace stampede {
namespace {

using TitleList = std::span<const std::string_view>;

// A column that the user did not name may have these titles, with or without a unit. The first is its
// name in `columns`.
constexpr auto kTimeSubjects = std::to_array<std::string_view>({"time", "timestamp", "ts", "datetime"});
constexpr auto kOpSubjects =
    std::to_array<std::string_view>({"op", "operation", "op_name", "op_type", "operation_type",
                                     "request_type", "command", "cmd", "verb", "method", "action"});
constexpr auto kSizeSubjects =
    std::to_array<std::string_view>({"size", "bytes", "value_bytes", "value_size", "val_size", "value_length",
                                     "value_len", "object_size", "obj_size", "item_size"});
constexpr auto kTtlSubjects =
    std::to_array<std::string_view>({"ttl", "time_to_live", "expires_in", "max_age"});

/// Many rows have no size or TTL to state. Redis gives -1 for a key without a TTL.
bool states_nothing(std::string_view cell) {
  if (!cell.empty() && is_ascii_digit(cell.front())) return false;  // Nearly every cell is a number.
  static constexpr auto kBlanks =
      std::to_array<std::string_view>({"", "-", "-1", "-1.0", "null", "none", "n/a"});
  return std::ranges::any_of(kBlanks, [&](std::string_view blank) { return equal_in_any_case(cell, blank); });
}

/// The unit may be a part of the name, as in `value_bytes`.
bool is_titled(std::string_view title, TitleList subjects) {
  return Title(title).is_about(subjects) || std::ranges::count(subjects, canonical_title(title)) > 0;
}

std::vector<std::string_view> other_titles_of(const TraceColumns& columns) {
  std::vector<std::string_view> titles;
  for (const std::string* chosen : {&columns.time, &columns.op, &columns.size, &columns.ttl}) {
    if (!chosen->empty()) titles.push_back(Title(*chosen).subject);
  }
  for (const TitleList subjects :
       std::array<TitleList, 4>{kTimeSubjects, kOpSubjects, kSizeSubjects, kTtlSubjects})
    titles.insert(titles.end(), subjects.begin(), subjects.end());
  return titles;
}

/// Reads a table with a key, and perhaps a time, an operation, a size and a TTL, under headers of
/// the user's choice.
class CsvTrace final : public FormatReader {
 public:
  explicit CsvTrace(const TraceOptions& options)
      : table_(options.file, {key_header(options.columns)}, other_titles_of(options.columns)),
        key_(table_.column(key_header(options.columns))),
        time_(locate(options.columns.time, "time_s", options.paced ? TitleList{} : kTimeSubjects)),
        op_(locate(options.columns.op, "op", options.all_reads ? TitleList{} : kOpSubjects)),
        size_(locate(options.columns.size, "size", kSizeSubjects)),
        ttl_(locate(options.columns.ttl, "ttl", options.all_reads ? TitleList{} : kTtlSubjects)),
        paced_(options.paced) {
    if (options.all_reads) op_ = ttl_ = std::nullopt;
  }

  const TraceEntry* next() override {
    if (!table_.next_row()) return nullptr;
    TraceRecord& record = entry_.record;
    entry_.line = table_.line();
    if (time_ && !paced_) record.time = table_.timestamp(*time_);
    record.key = table_.filled_text(key_);
    if (size_) record.size = states_nothing(table_.text(*size_)) ? 0 : table_.size(*size_);
    if (ttl_) entry_.set_ttl(states_nothing(table_.text(*ttl_)) ? Duration{} : table_.duration(*ttl_));
    if (op_) read_operation(table_.filled_text(*op_));
    return &entry_;
  }

  double progress() const override { return table_.progress(); }
  bool has_times() const override { return time_.has_value(); }
  bool has_operations() const override { return op_.has_value(); }
  bool has_expire_commands() const override { return ttl_.has_value(); }

 private:
  static std::string_view key_header(const TraceColumns& columns) {
    return columns.key.empty() ? "key" : std::string_view(columns.key);
  }

  /// Finds the column that the user chose, or else the one with the usual title, or else the only one whose
  /// title is among `subjects`.
  std::optional<TableColumn> locate(std::string_view chosen, std::string_view usual,
                                    TitleList subjects) const {
    if (!chosen.empty()) return table_.column(chosen);
    if (const auto column = table_.find_column(usual)) return column;
    std::optional<TableColumn> found;
    const std::vector<std::string>& header = table_.header();
    for (std::size_t index = 0; index < header.size(); ++index) {
      if (index == key_.index || !is_titled(header[index], subjects)) continue;
      if (found) {
        table_.fail_at_header(fmt::format(
            "either {0} or {1} may be the {2}; name one in columns.{2}, or with --column {2}=TITLE",
            in_quotes(header[found->index]), in_quotes(header[index]), subjects.front()));
      }
      found = table_.column_at(index);
    }
    return found;
  }

  void read_operation(std::string_view word) {
    const TraceVerb* verb = find_verb(word);
    if (verb == nullptr) table_.fail(unknown_verb(word));
    verb->apply_to(entry_);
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
