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
/// A duration that is accurate to seven digits, and takes half the memory.
using RoughDuration = std::chrono::duration<float, std::nano>;
using Bytes = std::uint64_t;

enum class AmountKind : std::uint8_t { number, time, size };

/// This is later than anything in a run, yet small enough that a few of them can be added without overflow.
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

/// Returns `part / whole`, or none if the whole is 0.
inline std::optional<double> ratio(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

/// Reads a time such as "250us", "1.5 s" or "1h30m". Returns none if the text is not a time, is negative
/// or exceeds `kLongestTime`.
std::optional<Duration> parse_duration(std::string_view text);
/// Reads a size such as "512B", "4GiB" or "1.5 MB". Returns none if the text is not a size.
std::optional<Bytes> parse_bytes(std::string_view text);

/// These format a value exactly, so that the parsers read the same value back.
std::string format_duration(Duration time);
std::string format_bytes(Bytes size);

}  // namespace stampede
