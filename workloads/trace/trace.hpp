#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "workloads/keys/operation.hpp"

namespace stampede {

/// The titles of a `csv` trace's columns. A title that the user gives must exist. An empty one falls back to
/// the usual name (`time_s`, `key`, `op`, `size`, `ttl`) or a synonym, and then only the key is required.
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
  /// Leaves out the writes with which the recorded application refilled its own misses. If it is unset, they
  /// are left out if the trace has them.
  std::optional<bool> drop_fills;
  /// Leaves out unknown commands, however many there are.
  bool skip_unknown = false;
  /// A record's time may be this far out of order. If it is unset, the format's own window applies.
  std::optional<Duration> reorder;
  /// Something else paces the records: they come in file order, and their times are not read.
  bool paced = false;
};

/// The TTL of a record that ends its key's life, as `EXPIRE key 0` does.
inline constexpr Duration kExpiresAtOnce{1};

struct TraceRecord {
  /// The time counts from the whole second of the first record, and never decreases.
  Time time{};
  /// The text is valid until the reader is called again. It is unused if there is a `number`. A flush of
  /// one Redis database has only that database's prefix, and any other flush has no text.
  std::string_view key;
  /// A format whose keys are integers gives this, and the key's text is the number in decimal.
  std::optional<std::uint64_t> number;
  Operation operation = Operation::read;
  /// The read or the touch sets the TTL of the cached item, if there is one.
  bool renews_ttl = false;
  /// The read has taken its size and TTL from a fill or an EXPIRE, so they hold for later fills too.
  bool describes_item = false;
  /// The value's size in bytes, or 0 if the record does not say.
  std::uint32_t size = 0;
  /// The TTL is 0 if the record does not give one.
  Duration ttl{};
};

/// Streams a trace. A fault in the file is an `InputError` with the file and line.
class TraceReader {
 public:
  virtual ~TraceReader() = default;
  /// Returns the next record, or null at the end.
  virtual const TraceRecord* next() = 0;
  /// Returns the share of the file that has been read.
  virtual double progress() const = 0;
  /// Returns whether the records have the file's own times.
  virtual bool is_timed() const = 0;
  virtual bool drops_fills() const = 0;
  /// Returns sentences on what was left out of the file so far.
  virtual std::vector<std::string> warnings() const = 0;
};

std::vector<std::string_view> trace_format_names();

/// Throws `InputError` if the file holds no record, or has no times and is not `paced`.
std::unique_ptr<TraceReader> open_trace(const TraceOptions& options);
/// Opens a trace, and takes it as `paced` if it has no times. It is opened once, so it may be a pipe.
std::unique_ptr<TraceReader> open_trace_timed_or_not(TraceOptions options);

}  // namespace stampede
