#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/key_index.hpp"
#include "base/units.hpp"
#include "workloads/keys/key.hpp"

namespace stampede {

/// A flush that a trace has recorded.
struct Flush {
  Time at;
  /// Says which keys it erases. If this is empty, it erases them all.
  std::function<bool(Key)> erases;
};
/// This is told of each flush when it is read, which is before its time.
using FlushListener = std::function<void(const Flush&)>;

/// Knows which keys lie in each database of the server at which a trace was captured. A scenario's only trace
/// stands for the whole cache. One of several stands for a server that has just that trace's keys.
class CapturedServer {
 public:
  explicit CapturedServer(bool is_whole_cache) : is_whole_cache_(is_whole_cache) {}

  void note(Key key, std::uint32_t database) {
    if (database != 0 || !is_whole_cache_) databases_[key.bits()] = database;
  }

  /// Returns the flush of one database, or with none that of them all. It refers to this server.
  Flush flush(Time at, std::optional<std::uint32_t> database) const {
    const bool has_other_keys = is_whole_cache_ && database.value_or(0) == 0;
    if (has_other_keys && (!database || databases_.empty())) return {at, {}};
    return {at, [this, database, has_other_keys](Key key) {
              const std::uint32_t* own = databases_.find(key.base().bits());
              return own == nullptr ? has_other_keys : database.value_or(*own) == *own;
            }};
  }

 private:
  bool is_whole_cache_;
  /// This leaves out the keys of database 0 if the server is the whole cache, so it is usually empty.
  KeyMap<std::uint32_t> databases_;
};

}  // namespace stampede
