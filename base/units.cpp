#include "base/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <span>

namespace stampede {
namespace {

struct Unit {
  std::string_view name;
  std::int64_t factor;
};

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr auto kTimeUnits = std::to_array<Unit>({{"ns", 1},
                                                 {"us", 1000},
                                                 {"µs", 1000},
                                                 {"μs", 1000},
                                                 {"ms", 1'000'000},
                                                 {"s", kSecond},
                                                 {"sec", kSecond},
                                                 {"m", 60 * kSecond},
                                                 {"min", 60 * kSecond},
                                                 {"h", 3600 * kSecond},
                                                 {"d", 86'400 * kSecond}});
constexpr auto kSizeUnits = std::to_array<Unit>({{"TiB", 1LL << 40},
                                                 {"GiB", 1LL << 30},
                                                 {"MiB", 1LL << 20},
                                                 {"KiB", 1LL << 10},
                                                 {"B", 1},
                                                 {"TB", 1'000'000'000'000},
                                                 {"GB", 1'000'000'000},
                                                 {"MB", 1'000'000},
                                                 {"kB", 1000}});

bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

/// The sum of the terms of "1h30m". A long double holds every nanosecond of the longest time.
std::optional<std::int64_t> parse_quantity(std::string_view text, std::span<const Unit> units,
                                           std::int64_t most) {
  long double total = 0;
  text = without_leading_spaces(text);
  do {
    long double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || !(number >= 0)) return std::nullopt;
    text = without_leading_spaces(text.substr(end - text.data()));
    const std::string_view name = text.substr(0, text.find_first_of("0123456789 "));
    const auto unit = std::ranges::find_if(units, [&](const Unit& u) { return same_letters(u.name, name); });
    if (unit == units.end()) return std::nullopt;
    total += number * static_cast<long double>(unit->factor);
    text = without_leading_spaces(text.substr(name.size()));
  } while (!text.empty());
  if (total > static_cast<long double>(most)) return std::nullopt;
  return static_cast<std::int64_t>(total + 0.5L);
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  const auto nanos = parse_quantity(text, kTimeUnits, kLongestTime.count());
  return nanos ? std::optional(Duration{*nanos}) : std::nullopt;
}

std::optional<Bytes> parse_bytes(std::string_view text) {
  return parse_quantity(text, kSizeUnits, std::int64_t{1} << 60);
}

std::string format_duration(Duration time) {
  const std::int64_t nanos = time.count();
  if (nanos == 0) return "0s";
  if (nanos % (3600 * kSecond) == 0) return fmt::format("{}h", nanos / (3600 * kSecond));
  for (const Unit unit : {Unit{"s", kSecond}, Unit{"ms", 1'000'000}, Unit{"us", 1000}}) {
    if (nanos < unit.factor) continue;
    std::string fraction = std::to_string(unit.factor + nanos % unit.factor).substr(1);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return fmt::format("{}{}{}{}", nanos / unit.factor, fraction.empty() ? "" : ".", fraction, unit.name);
  }
  return fmt::format("{}ns", nanos);
}

std::string format_bytes(Bytes size) {
  if (size == 0) return "0B";
  const Unit unit = *std::ranges::find_if(kSizeUnits, [&](const Unit& u) { return size % u.factor == 0; });
  return fmt::format("{}{}", size / unit.factor, unit.name);
}

}  // namespace stampede
