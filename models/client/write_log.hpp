#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/key_index.hpp"
#include "models/cluster/request.hpp"

namespace stampede {

/// The writes that clients have seen acknowledged. A value's version is the time at which the database held
/// it, so the value is stale if such a write was committed later. Only a value that was overwritten before 0
/// s has a version before then.
class WriteLog {
 public:
  /// A size or a TTL that the write gives holds for the key's later fills.
  void acknowledge(Key row, Time committed, const ValueSpec& written) {
    Row& known = rows_[row.bits()];
    known.commits.back() = std::max(known.commits.back(), committed);
    std::ranges::sort(known.commits, std::greater<>());
    known.first_commit = std::min(known.first_commit, committed);
    if (written.size > 0) known.size = written.size;
    if (written.ttl > Duration{}) known.ttl = written.ttl;
  }

  /// Gives a value the size and the TTL of its last write, where it has none of its own. Returns `latest`.
  Time describe(Key row, ValueSpec& value) const {
    const Row* known = rows_.find(row.bits());
    if (known == nullptr) return Time{};
    if (value.size == 0) value.size = known->size;
    if (value.ttl == Duration{}) value.ttl = known->ttl;
    return known->commits.front();
  }

  /// Returns when the last acknowledged write was committed, or 0 s if there was none.
  Time latest(Key row) const {
    const Row* known = rows_.find(row.bits());
    return known != nullptr ? known->commits.front() : Time{};
  }

  /// Begins to fetch the rows of these arrivals from memory.
  void prefetch(std::span<const Arrival> batch) const {
    for (const Arrival& arrival : batch) rows_.prefetch_index(arrival.key.bits());
    for (const Arrival& arrival : batch) rows_.prefetch_entry(arrival.key.bits());
  }

  /// Returns when a stale value was overwritten. If that was more writes ago than a row remembers, the key is
  /// written so often that the value's own time is close to it.
  Time overwritten(Key row, Time as_of) const {
    const Row* known = rows_.find(row.bits());
    if (known == nullptr || as_of < Time{}) return as_of;
    if (as_of < known->commits.back()) return std::max(as_of, known->first_commit);
    return *std::ranges::find_if(known->commits.rbegin(), known->commits.rend(),
                                 [&](Time t) { return t > as_of; });
  }

 private:
  struct Row {
    /// The latest commit comes first.
    std::array<Time, 4> commits{-kNever, -kNever, -kNever, -kNever};
    Time first_commit = kNever;
    Duration ttl{};
    std::uint32_t size = 0;
  };

  KeyMap<Row> rows_;
};

}  // namespace stampede
