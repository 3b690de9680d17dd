#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "workloads/operation.hpp"

namespace stampede {

/// The headers of a `csv` trace's columns. One that the user names must exist; one left empty goes by its
/// usual name (`time_s`, `key`, `op`, `size`, `ttl`) or a like one, and of those only the key's is required.
struct TraceColumns {
  std::string time;
  std::string key;
  std::string op;
  std::string size;
  std::string ttl;

  bool operator==(const TraceColumns&) const = default;
};

struct TraceOptions {
  std::filesystem::path file;
  std::string format = "csv";
  TraceColumns columns;
  /// Every record is one read, whatever its operation, count and TTL.
  bool all_reads = false;
  /// Leaves out the writes with which the recorded application refilled its own misses.
  bool drop_fills = false;
  /// How far out of order a record's time may be. Unset means the format's own window.
  std::optional<Duration> reorder;
  /// Something else paces the records: they come in file order, and their times are not read.
  bool paced = false;
};

struct TraceRecord {
  /// From the whole second of the first record. It never decreases.
  Time time{};
  /// Valid until the reader is called again. Unused if there is a `number`.
  std::string_view key;
  /// For a format whose keys are integers: the key's text is this in decimal.
  std::optional<std::uint64_t> number;
  Operation operation = Operation::read;
  /// Of the value, in bytes; 0 if the record does not say.
  std::uint32_t size = 0;
  /// 0 if the record does not say.
  Duration ttl{};
};

/// Streams a trace. A fault in the file is an `InputError` with the file and line.
class TraceReader {
 public:
  virtual ~TraceReader() = default;
  /// The next record, or null at the end.
  virtual const TraceRecord* next() = 0;
  /// The share of the file read so far.
  virtual double progress() const = 0;
  /// Whether the records have the file's own times.
  virtual bool is_timed() const = 0;
};

std::vector<std::string_view> trace_format_names();

/// Throws `InputError` if the file holds no record, or has no times and is not `paced`.
std::unique_ptr<TraceReader> open_trace(const TraceOptions& options);
/// The same, but a file without times is taken as `paced`. It is opened once, so it may be a pipe.
std::unique_ptr<TraceReader> open_trace_timed_or_not(TraceOptions options);

}  // namespace stampede
