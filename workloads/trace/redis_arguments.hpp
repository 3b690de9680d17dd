#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "workloads/trace/redis_commands.hpp"

namespace stampede {

/// Positions among a command's words, where the command's name is at position 0.
struct KeyPlaces {
  std::size_t next = 0;
  std::size_t end = 0;
  std::size_t step = 1;
};

/// Reads the keys, sizes and TTL in the words of one Redis command. MONITOR also logs commands that the
/// server then rejects, so any of them may be malformed.
class RedisArguments {
 public:
  RedisArguments() = default;
  /// The words must outlive this object.
  RedisArguments(RedisCommand command, std::span<const std::string_view> words)
      : command_(command), words_(words) {}

  const RedisCommand& command() const { return command_; }
  /// Returns none if the command is malformed.
  std::optional<KeyPlaces> keys() const;
  /// Returns whether the server would accept the values and options. `keys` is the result of `keys()`.
  bool is_well_formed(const KeyPlaces& keys) const;
  /// Returns the number of bytes in the value of the key at this place, or 0 if the command gives none.
  std::uint32_t value_size(std::size_t key) const;
  /// Returns the TTL that the command sets, or 0 if it sets none, or none if the server rejects it.
  /// A deadline counts from `now`.
  std::optional<Duration> ttl(const KeyPlaces& keys, Time now) const;
  /// Returns whether an EXPIRE has NX or LT, under which it never lengthens a TTL that the key already has.
  bool keeps_earlier_ttl() const {
    return find_word("nx", 3) < words_.size() || find_word("lt", 3) < words_.size();
  }

 private:
  std::optional<KeyPlaces> counted_keys(std::size_t count_at, std::size_t step) const;
  std::optional<KeyPlaces> claimed_keys() const;
  std::size_t first_option(const KeyPlaces& keys) const;
  std::optional<Duration> ttl_at(std::size_t place, RedisTtl form, Time now) const;
  std::size_t find_word(std::string_view word, std::size_t first) const;

  RedisCommand command_;
  std::span<const std::string_view> words_;
};

}  // namespace stampede
