#include <fmt/core.h>

#include <memory>

#include "base/table/ascii.hpp"
#include "base/table/line_reader.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/log_fields.hpp"
#include "workloads/trace/verbs.hpp"

namespace stampede {
namespace {

/// Twitter's traces (Yang, Yue and Rashmi, OSDI 2020). They are not quite CSV: there is no header, and a key
/// may hold commas and quotes as they are, so it is whatever the fields on either side leave.
class TwitterTrace final : public FormatReader {
 public:
  explicit TwitterTrace(const TraceOptions& options)
      : lines_(options.file), all_reads_(options.all_reads), paced_(options.paced) {}

  const TraceEntry* next() override {
    while (const auto line = lines_.next_filled()) {
      const bool is_empty = line->find_first_not_of(", \t") == std::string_view::npos;
      const bool is_added_header = equal_in_any_case(line->substr(0, 10), "timestamp,");
      if (is_empty || is_added_header) continue;
      read_row(*line);
      return &entry_;
    }
    return nullptr;
  }

  double progress() const override { return lines_.progress(); }

 private:
  void read_row(std::string_view line) {
    std::string_view rest = line;
    const auto take_last = [&] {
      const std::size_t comma = rest.rfind(',');
      if (comma == std::string_view::npos) refuse_row(line);
      const std::string_view field = rest.substr(comma + 1);
      rest = rest.substr(0, comma);
      return unpadded(field);
    };
    const std::string_view ttl = take_last();
    const std::string_view operation = take_last();
    take_last();  // The client.
    const std::string_view value_size = take_last();
    const std::string_view key_size = take_last();
    const std::size_t comma = rest.find(',');
    if (comma == std::string_view::npos || comma + 1 == rest.size()) refuse_row(line);

    TraceRecord& record = entry_.record;
    entry_.line = lines_.line();
    if (!paced_) record.time = seconds_field(lines_, "timestamp", unpadded(rest.substr(0, comma)));
    record.key = unpadded(rest.substr(comma + 1));
    whole_field(lines_, "key size", key_size);  // Unused, but it shows that the fields are in their places.
    record.size = whole_field(lines_, "value size", value_size);
    if (!all_reads_) read_operation(operation, ttl);
  }

  void read_operation(std::string_view word, std::string_view ttl) {
    const TraceVerb* verb = find_verb(word);
    if (verb == nullptr) lines_.fail(unknown_verb(word));
    entry_.record.operation = verb->operation;
    entry_.record.ttl = seconds_field(lines_, "TTL", ttl);
    entry_.role = verb->role;
    if (verb->operation == Operation::read)
      entry_.role = entry_.record.size == 0 ? FillRole::miss : FillRole::none;
  }

  [[noreturn]] void refuse_row(std::string_view line) const {
    lines_.fail(
        fmt::format("found {}; wanted seven fields between commas: "
                    "timestamp,key,key_size,value_size,client_id,operation,ttl",
                    in_quotes(line)));
  }

  LineReader lines_;
  bool all_reads_;
  bool paced_;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_twitter(const TraceOptions& options) {
  return std::make_unique<TwitterTrace>(options);
}

}  // namespace stampede
