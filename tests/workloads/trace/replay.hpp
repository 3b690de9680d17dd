#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"
#include "workloads/trace/trace.hpp"

namespace stampede {

using Records = std::vector<std::string>;

/// Each record as "MILLISECONDS OPERATION KEY", and then its size and TTL if it has them.
inline Records replayed(const TraceOptions& options) {
  Records records;
  const auto reader = open_trace(options);
  while (const TraceRecord* record = reader->next()) {
    std::string text = fmt::format(
        "{:.10g} {} {}", to_millis(record->time),
        record->operation == Operation::flush   ? "flush"
        : record->operation == Operation::touch ? "touch"
                                                : kOperationNames.at(static_cast<int>(record->operation)),
        record->number ? std::to_string(*record->number) : std::string(record->key));
    if (record->size > 0) text += fmt::format(" {}B", record->size);
    if (record->ttl > Duration{}) text += fmt::format(" {:.10g}s", to_seconds(record->ttl));
    if (record->renews_ttl && record->operation == Operation::read) text += " renews";
    records.push_back(text);
  }
  return records;
}

/// The same for a file named "trace" with this content.
inline Records replayed_text(std::string_view content, TraceOptions options = {}) {
  const Scratch scratch;
  options.file = scratch.write("trace", content);
  return replayed(options);
}

}  // namespace stampede
