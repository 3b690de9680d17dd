#pragma once

#include <string>
#include <string_view>

#include "workloads/keys/operation.hpp"
#include "workloads/trace/entry.hpp"

namespace stampede {

/// A word for an operation: one of ours, one of memcached's commands, or one from Meta's traces.
struct TraceVerb {
  std::string_view name;
  Operation operation;
  FillRole role = FillRole::none;
  bool renews_ttl = false;

  /// Gives the entry this verb's operation and role. The entry must already have its TTL.
  void apply_to(TraceEntry& entry) const {
    entry.record.operation = operation;
    entry.record.renews_ttl = renews_ttl && entry.record.ttl > Duration{};
    entry.role = role;
  }
};

/// Finds a word in any letter case, or returns null.
const TraceVerb* find_verb(std::string_view word);

/// Returns the error message for a word that is not a verb.
std::string unknown_verb(std::string_view word);

}  // namespace stampede
