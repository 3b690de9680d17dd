#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace stampede {

using Duration = std::chrono::nanoseconds;
/// An instant, as the time since the run began.
using Time = Duration;
/// Good to seven digits, in half the memory.
using RoughDuration = std::chrono::duration<float, std::nano>;
using Bytes = std::uint64_t;

/// Later than anything in a run, yet small enough that a few of them can be added without overflow.
inline constexpr Duration kNever{std::int64_t{1} << 60};
/// The longest time that a user may state: ten years.
inline constexpr Duration kLongestTime = std::chrono::hours{24 * 3650};

constexpr double to_seconds(Duration time) { return static_cast<double>(time.count()) / 1e9; }
constexpr double to_millis(Duration time) { return static_cast<double>(time.count()) / 1e6; }

/// Rounds to a whole nanosecond, and stops at `kNever` in either direction.
constexpr Duration from_nanos(double nanos) {
  constexpr auto limit = static_cast<double>(kNever.count());
  if (!(nanos < limit)) return kNever;
  if (nanos < -limit) return -kNever;
  return Duration{static_cast<std::int64_t>(nanos + (nanos < 0 ? -0.5 : 0.5))};
}
constexpr Duration from_seconds(double seconds) { return from_nanos(seconds * 1e9); }
constexpr Duration scaled(Duration time, double factor) {
  return from_nanos(static_cast<double>(time.count()) * factor);
}

/// Reads "250us", "1.5 s", "2m", "1h30m". Empty if it is no time, is negative or passes `kLongestTime`.
std::optional<Duration> parse_duration(std::string_view text);
/// Reads "512B", "4GiB", "1.5 MB". Empty if it is no size.
std::optional<Bytes> parse_bytes(std::string_view text);

/// Exact spellings, which the parsers read back to the same value.
std::string format_duration(Duration time);
std::string format_bytes(Bytes size);

}  // namespace stampede
