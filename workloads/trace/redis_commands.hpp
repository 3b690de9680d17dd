#pragma once

#include <string_view>
#include <unordered_map>

#include "workloads/operation.hpp"
#include "workloads/trace/entry.hpp"

namespace stampede {

/// Which of a command's arguments are keys.
enum class RedisKeys {
  none,
  first,
  second,
  first_two,
  all,
  /// The last is a timeout.
  all_but_last,
  /// Keys and values by turns.
  pairs,
  /// The first argument says how many follow.
  counted,
  /// The same, after a timeout.
  counted_second,
  /// The first half of what follows the word STREAMS.
  streams,
};

/// What follows a key that tells its value's size or TTL.
enum class RedisPayload {
  none,
  value,
  value_and_options,
  seconds_and_value,
  millis_and_value,
  seconds,
  millis
};

struct RedisCommand {
  Operation operation = Operation::read;
  RedisKeys keys = RedisKeys::first;
  FillRole role = FillRole::none;
  RedisPayload payload = RedisPayload::none;
};

/// By their names in lower case.
std::unordered_map<std::string_view, RedisCommand> redis_commands();

}  // namespace stampede
