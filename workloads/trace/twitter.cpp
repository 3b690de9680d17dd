#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/ascii.hpp"
#include "base/table/line_reader.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/log_fields.hpp"
#include "workloads/trace/verbs.hpp"

namespace stampede {
namespace {

/// Reads Twitter's traces (Yang, Yue and Rashmi, OSDI 2020). They are not quite CSV: there is no header, and
/// a key may hold commas and quotes as they are, so it is whatever the fields on either side leave.
class TwitterTrace final : public FormatReader {
 public:
  explicit TwitterTrace(const TraceOptions& options)
      : lines_(options.file), all_reads_(options.all_reads), paced_(options.paced) {}

  const TraceEntry* next() override {
    while (const auto line = lines_.next_filled()) {
      // A spreadsheet pads rows with separators, and may change the separator.
      const std::string_view row = line->substr(0, line->find_last_not_of(",;\t| ") + 1);
      const bool is_added_header =
          equal_in_any_case(row.substr(row.starts_with('"') ? 1 : 0, 9), "timestamp");
      if (row.empty() || is_added_header || is_title(row)) continue;
      if (separator_ == 0) separator_ = row[std::min(row.find_first_of(",;\t|"), row.size() - 1)];
      read_row(row);
      return &entry_;
    }
    return nullptr;
  }

  double progress() const override { return lines_.progress(); }

 private:
  /// A line above the first record is a title if it has too few fields and does not begin with a time.
  bool is_title(std::string_view row) const {
    constexpr std::size_t kMostLinesAboveRecords = 100;
    if (separator_ != 0 || lines_.line() > kMostLinesAboveRecords || is_ascii_digit(row.front()))
      return false;
    return std::ranges::count_if(row, [](char c) { return c == ',' || c == ';' || c == '\t' || c == '|'; }) <
           6;
  }

  static std::string_view bare(std::string_view field) {
    field = unpadded(field);
    const bool is_quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
    return is_quoted ? field.substr(1, field.size() - 2) : field;
  }

  void read_row(std::string_view line) {
    std::string_view rest = line;
    const auto take_last = [&] {
      const std::size_t mark = rest.rfind(separator_);
      if (mark == std::string_view::npos) refuse_row(line);
      const std::string_view field = rest.substr(mark + 1);
      rest = rest.substr(0, mark);
      return bare(field);
    };
    const std::string_view ttl = take_last();
    const std::string_view operation = take_last();
    take_last();  // This skips the client's id.
    const std::string_view value_size = take_last();
    const std::string_view key_size = take_last();
    const std::size_t mark = rest.find(separator_);
    if (mark == std::string_view::npos || mark + 1 == rest.size()) refuse_row(line);

    TraceRecord& record = entry_.record;
    entry_.line = lines_.line();
    if (!paced_) record.time = seconds_field(lines_, "timestamp", bare(rest.substr(0, mark)));
    record.key = bare(rest.substr(mark + 1));
    whole_field(lines_, "key size", key_size);  // This only checks that the fields are in place.
    record.size = whole_field(lines_, "value size", value_size);
    if (!all_reads_) read_operation(operation, ttl);
  }

  void read_operation(std::string_view word, std::string_view ttl) {
    const TraceVerb* verb = find_verb(word);
    if (verb == nullptr) lines_.fail(unknown_verb(word));
    entry_.set_ttl(seconds_field(lines_, "TTL", ttl));
    verb->apply_to(entry_);
    if (verb->operation == Operation::read)
      entry_.role = entry_.record.size == 0 ? FillRole::miss : FillRole::none;
  }

  [[noreturn]] void refuse_row(std::string_view line) const {
    lines_.fail(
        fmt::format("found {}; wanted seven fields: "
                    "timestamp,key,key_size,value_size,client_id,operation,ttl",
                    in_quotes(line)));
  }

  LineReader lines_;
  bool all_reads_;
  bool paced_;
  char separator_ = 0;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_twitter(const TraceOptions& options) {
  return std::make_unique<TwitterTrace>(options);
}

}  // namespace stampede
