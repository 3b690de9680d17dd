#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "workloads/keys/operation.hpp"
#include "workloads/trace/entry.hpp"

namespace stampede {

/// Says which of a command's arguments are keys.
enum class RedisKeys : std::uint8_t {
  none,
  first,
  second,
  first_two,
  all,
  /// The last argument is a timeout or a path.
  all_but_last,
  /// Keys and values alternate.
  pairs,
  /// The first argument says how many keys follow.
  counted,
  /// The second argument says how many keys follow.
  counted_second,
  /// The first argument says how many pairs of a key and a value follow.
  counted_pairs,
  /// The keys are the first half of what follows the word STREAMS.
  streams,
};

/// Says where a command gives the value of a key.
enum class RedisValue : std::uint8_t {
  none,
  after_key,
  after_ttl,
  /// All the arguments after the key are elements that it adds to a hash, list or set.
  elements,
};

/// Says how a command gives a TTL. All but the last two come as the argument after the key.
enum class RedisTtl : std::uint8_t {
  none,
  seconds,
  millis,
  unix_seconds,
  unix_millis,
  /// The command removes the TTL.
  persist,
  /// The command may have an option such as EX or PXAT after its values.
  option,
};

struct RedisCommand {
  Operation operation = Operation::read;
  RedisKeys keys = RedisKeys::first;
  FillRole role = FillRole::none;
  RedisValue value = RedisValue::none;
  RedisTtl ttl = RedisTtl::none;
  /// The command brings a key from another server, and is no request of the application.
  bool is_migration = false;
};

/// Returns every command of Redis 8.8 and Valkey 9.1, and those of RedisJSON, by its name in lower case.
std::unordered_map<std::string_view, RedisCommand> redis_commands();

}  // namespace stampede
