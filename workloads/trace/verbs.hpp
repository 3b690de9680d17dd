#pragma once

#include <string>
#include <string_view>

#include "workloads/operation.hpp"
#include "workloads/trace/entry.hpp"

namespace stampede {

/// A word for an operation: one of ours, one of memcached's commands, or one from Meta's traces.
struct TraceVerb {
  std::string_view name;
  Operation operation;
  FillRole role = FillRole::none;
};

/// In any letter case. Null if there is none.
const TraceVerb* find_verb(std::string_view word);

/// The message for a word that is no verb.
std::string unknown_verb(std::string_view word);

}  // namespace stampede
