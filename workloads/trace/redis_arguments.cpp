#include "workloads/trace/redis_arguments.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "base/table/numbers.hpp"

namespace stampede {
namespace {

constexpr auto kTtlOptions =
    std::to_array<std::pair<std::string_view, RedisTtl>>({{"ex", RedisTtl::seconds},
                                                          {"px", RedisTtl::millis},
                                                          {"exat", RedisTtl::unix_seconds},
                                                          {"pxat", RedisTtl::unix_millis},
                                                          {"persist", RedisTtl::persist}});
/// The word after one of these is a value to compare with, which may be spelled like an option.
constexpr auto kComparisons = std::to_array<std::string_view>({"ifeq", "ifne", "ifdeq", "ifdne"});

bool is_comparison(std::string_view word) {
  return std::ranges::any_of(kComparisons,
                             [&](std::string_view name) { return equal_in_any_case(name, word); });
}

}  // namespace

std::optional<KeyPlaces> RedisArguments::keys() const {
  const auto places = claimed_keys();
  if (!places || command_.keys == RedisKeys::none) return places;
  return places->next < places->end && places->end <= words_.size() ? places : std::nullopt;
}

std::optional<KeyPlaces> RedisArguments::claimed_keys() const {
  const std::size_t size = words_.size();
  switch (command_.keys) {
    case RedisKeys::none: break;
    case RedisKeys::first: return {{1, 2}};
    case RedisKeys::second: return {{2, 3}};
    case RedisKeys::first_two: return {{1, 3}};
    case RedisKeys::all: return {{1, size}};
    case RedisKeys::all_but_last: return {{1, size - 1}};
    case RedisKeys::pairs: return {{1, size, 2}};
    case RedisKeys::counted: return counted_keys(1, 1);
    case RedisKeys::counted_second: return counted_keys(2, 1);
    case RedisKeys::counted_pairs: return counted_keys(1, 2);
    case RedisKeys::streams: {
      const std::size_t first = std::min(find_word("streams", 1) + 1, size);
      return {{first, first + (size - first) / 2}};
    }
  }
  return KeyPlaces{};
}

std::optional<KeyPlaces> RedisArguments::counted_keys(std::size_t count_at, std::size_t step) const {
  const auto count = count_at < words_.size() ? parse_exactly<std::uint32_t>(words_[count_at]) : std::nullopt;
  if (!count) return std::nullopt;
  return {{count_at + 1, count_at + 1 + *count * step, step}};
}

bool RedisArguments::is_well_formed(const KeyPlaces& keys) const {
  if (command_.keys == RedisKeys::pairs) return words_.size() % 2 == 1;
  return first_option(keys) <= words_.size();
}

std::size_t RedisArguments::first_option(const KeyPlaces& keys) const {
  if (keys.step == 2) return keys.end;
  return keys.end + (command_.value == RedisValue::after_key   ? 1
                     : command_.value == RedisValue::after_ttl ? 2
                                                               : 0);
}

std::uint32_t RedisArguments::value_size(std::size_t key) const {
  if (command_.value == RedisValue::none) return 0;
  const std::size_t first = key + (command_.value == RedisValue::after_ttl ? 2 : 1);
  const std::size_t end = command_.value == RedisValue::elements ? words_.size() : first + 1;
  std::size_t size = 0;
  for (std::size_t at = first; at < std::min(end, words_.size()); ++at) size += words_[at].size();
  return static_cast<std::uint32_t>(size);
}

std::optional<Duration> RedisArguments::ttl(const KeyPlaces& keys, Time now) const {
  if (command_.ttl == RedisTtl::none) return Duration{};
  if (command_.ttl != RedisTtl::option) return ttl_at(2, command_.ttl, now);
  const std::size_t first = first_option(keys);
  const std::size_t end = command_.value == RedisValue::elements ? find_word("fields", first) : words_.size();
  for (std::size_t at = first; at < end; at += is_comparison(words_[at]) ? 2 : 1) {
    for (const auto& [name, form] : kTtlOptions) {
      if (equal_in_any_case(words_[at], name)) return ttl_at(at + 1, form, now);
    }
  }
  return Duration{};
}

std::optional<Duration> RedisArguments::ttl_at(std::size_t place, RedisTtl form, Time now) const {
  if (form == RedisTtl::persist) return kLongestTime;
  const auto count = place < words_.size() ? parse_exactly<std::int64_t>(words_[place]) : std::nullopt;
  // Only the EXPIRE commands accept a count of 0 or less, which ends the key's life at once.
  if (!count || (*count <= 0 && command_.operation != Operation::touch)) return std::nullopt;
  const bool is_deadline = form == RedisTtl::unix_seconds || form == RedisTtl::unix_millis;
  const bool is_in_seconds = form == RedisTtl::seconds || form == RedisTtl::unix_seconds;
  const Duration unit = std::chrono::milliseconds{is_in_seconds ? 1000 : 1};
  // Redis takes any 64-bit count, so a count beyond our range is a long time and not an error.
  const Duration time = std::clamp<std::int64_t>(*count, 0, kLatestTimestamp / unit) * unit;
  return std::max(kExpiresAtOnce, time - (is_deadline ? now : Time{}));
}

std::size_t RedisArguments::find_word(std::string_view word, std::size_t first) const {
  while (first < words_.size() && !equal_in_any_case(words_[first], word)) ++first;
  return first;
}

}  // namespace stampede
