#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/units.hpp"
#include "workloads/trace/trace.hpp"

// A trace passes through stages: its format's reader, then time order, then the dropping of fills, and last
// the expansion of counts. What passes between them is an entry.

namespace stampede {

/// What an entry may have to do with refilling a miss.
enum class FillRole : std::uint8_t {
  none,
  /// A read that is known to have missed.
  miss,
  /// The same, in a format that may list the fill just before its miss.
  miss_after_fill,
  /// A read whose outcome the format does not tell.
  possible_miss,
  /// A write of a whole value, which needs no earlier one.
  possible_fill,
};

struct TraceEntry {
  /// Until the entry is put in order, its time is the file's own.
  TraceRecord record;
  /// The record happens `count` times, `spacing` apart. A count may be 0.
  std::uint32_t count = 1;
  Duration spacing{};
  FillRole role = FillRole::none;
  /// In a binary file, the number of the record.
  std::size_t line = 0;

  /// No run outlasts the longest time, so cutting a TTL to it changes nothing but the risk of overflow.
  void set_ttl(Duration ttl) { record.ttl = std::min(ttl, kLongestTime); }
};

class EntrySource {
 public:
  virtual ~EntrySource() = default;
  /// The next entry, valid until the next call. Null from the end on.
  virtual const TraceEntry* next() = 0;
  virtual double progress() const = 0;
};

}  // namespace stampede
