#include "workloads/trace/trace.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/error.hpp"
#include "base/options.hpp"
#include "workloads/trace/attach_expiries.hpp"
#include "workloads/trace/detect_fills.hpp"
#include "workloads/trace/drop_fills.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/time_order.hpp"

namespace stampede {
namespace {

/// A fill may be in the second after its miss where times are whole, so the window is two seconds.
constexpr FillWindows kTimedWindows{.after_read = {std::chrono::seconds{2}, 1'000'000},
                                    .between_pieces = {std::chrono::milliseconds{50}, 100'000}};
constexpr FillWindows kPacedWindows{.after_read = {kNever, 10'000}, .between_pieces = {kNever, 50}};

/// The last stage gives each entry's record as many times as it counts.
class CountExpander final : public TraceReader {
 public:
  CountExpander(std::unique_ptr<EntrySource> source, bool is_timed, bool drops_fills)
      : source_(std::move(source)), is_timed_(is_timed), drops_fills_(drops_fills) {}

  /// Moves on to an entry that has records left, or returns false at the end.
  bool has_more() {
    while (left_ == 0) {
      entry_ = source_->next();
      if (entry_ == nullptr) return false;
      left_ = entry_->count;
    }
    return true;
  }

  const TraceRecord* next() override {
    if (!has_more()) return nullptr;
    const std::uint32_t given = entry_->count - left_--;
    const bool is_piece = entry_->role == FillRole::possible_piece;
    if (given == 0 && !is_piece) return &entry_->record;
    repeat_ = entry_->record;
    repeat_.time += given * entry_->spacing;
    // The size of what a write adds to a value says nothing about the whole value.
    if (is_piece) repeat_.size = 0;
    return &repeat_;
  }

  double progress() const override { return source_->progress(); }
  bool is_timed() const override { return is_timed_; }
  bool drops_fills() const override { return drops_fills_; }
  std::vector<std::string> warnings() const override { return source_->warnings(); }

 private:
  std::unique_ptr<EntrySource> source_;
  bool is_timed_;
  bool drops_fills_;
  const TraceEntry* entry_ = nullptr;
  std::uint32_t left_ = 0;
  TraceRecord repeat_;
};

void check_options(const TraceOptions& options, const TraceFormat& format, const FormatReader& reader) {
  const auto refuse_if = [&](bool is_wrong, std::string_view message) {
    if (is_wrong) throw InputError(Origin{options.file.string()}, message);
  };
  refuse_if(options.columns != TraceColumns{} && !format.takes_columns,
            fmt::format("columns cannot apply to the format {}, whose columns are fixed", format.name));
  refuse_if(!options.paced && !reader.has_times(), format.takes_columns
                                                       ? "there is no column \"time_s\"; name the time's "
                                                         "column in columns.time, or give the workload a rate"
                                                       : "the file has no times; give the workload a rate");
  refuse_if(options.reorder && options.paced,
            "reorder cannot apply, because a rate replays the file in its own order");
  refuse_if(options.drop_fills == true && options.all_reads,
            "drop_fills cannot apply, because all_reads leaves no writes");
  refuse_if(options.drop_fills == true && !reader.has_operations(),
            "drop_fills cannot apply, because the file has no operations");
}

std::unique_ptr<TraceReader> through_stages(std::unique_ptr<FormatReader> reader,
                                            const TraceOptions& options) {
  const TraceFormat& format = format_of(options);
  check_options(options, format, *reader);

  const std::string file = options.file.string();
  const bool has_writes = reader->has_operations() && !options.all_reads;
  const bool has_expire_commands = has_writes && reader->has_expire_commands();
  std::unique_ptr<EntrySource> entries = std::move(reader);
  if (!options.paced)
    entries = in_time_order(std::move(entries), options.reorder.value_or(format.reorder), file);
  const FillWindows windows = options.paced ? kPacedWindows : kTimedWindows;
  if (has_expire_commands) entries = with_expiries_attached(std::move(entries), windows.between_pieces);
  const bool drops_fills =
      has_writes &&
      (options.drop_fills ? *options.drop_fills : has_fills(entries, format.origin, windows.after_read));
  if (drops_fills) entries = without_fills(std::move(entries), windows);
  auto records = std::make_unique<CountExpander>(std::move(entries), !options.paced, drops_fills);
  if (!records->has_more()) {
    std::string message = "the trace is empty; wanted at least one record";
    for (const std::string& warning : records->warnings()) message += "\n" + warning;
    throw InputError({file, 1}, message);
  }
  return records;
}

}  // namespace

std::vector<std::string_view> trace_format_names() { return names_of(trace_formats()); }

std::unique_ptr<TraceReader> open_trace(const TraceOptions& options) {
  return through_stages(format_of(options).open(options), options);
}

std::unique_ptr<TraceReader> open_trace_timed_or_not(TraceOptions options) {
  std::unique_ptr<FormatReader> reader = format_of(options).open(options);
  options.paced = options.paced || !reader->has_times();
  return through_stages(std::move(reader), options);
}

}  // namespace stampede
