#include "base/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <span>

#include "base/ascii.hpp"

namespace stampede {
namespace {

struct Unit {
  std::string_view symbol;
  std::int64_t factor;
  /// These are the unit's other names, each of which may take a plural "s".
  std::array<std::string_view, 3> words{};
};

constexpr std::int64_t kSecond = 1'000'000'000;
/// Both the micro sign and the Greek letter are in use. The micro sign of a file that is not Unicode is read
/// as the replacement character.
constexpr auto kTimeUnits = std::to_array<Unit>({{"ns", 1, {"nsec", "nano", "nanosecond"}},
                                                 {"us", 1000, {"usec", "micro", "microsecond"}},
                                                 {"µs", 1000, {"µsec"}},
                                                 {"μs", 1000, {"μsec", "\ufffds", "\ufffdsec"}},
                                                 {"ms", 1'000'000, {"msec", "milli", "millisecond"}},
                                                 {"s", kSecond, {"sec", "second"}},
                                                 {"m", 60 * kSecond, {"min", "minute"}},
                                                 {"h", 3600 * kSecond, {"hr", "hour"}},
                                                 {"d", 86'400 * kSecond, {"day"}}});
constexpr auto kSizeUnits = std::to_array<Unit>({{"TiB", 1LL << 40, {"tebibyte"}},
                                                 {"GiB", 1LL << 30, {"gibibyte"}},
                                                 {"MiB", 1LL << 20, {"mebibyte"}},
                                                 {"KiB", 1LL << 10, {"kibibyte"}},
                                                 {"B", 1, {"byte"}},
                                                 {"TB", 1'000'000'000'000, {"terabyte"}},
                                                 {"GB", 1'000'000'000, {"gigabyte"}},
                                                 {"MB", 1'000'000, {"megabyte"}},
                                                 {"kB", 1000, {"kilobyte", "kbyte"}}});

/// "Gb" is gigabits, while "gb" is how Redis and others write gigabytes.
bool names_bits(std::string_view name) {
  return name.ends_with('b') && std::isupper(static_cast<unsigned char>(name.front())) != 0;
}

bool is_named(const Unit& unit, std::string_view name) {
  if (name.empty() || names_bits(name)) return false;
  const std::string_view singular =
      name.substr(0, name.size() - (name.ends_with('s') || name.ends_with('S') ? 1 : 0));
  return equal_in_any_case(unit.symbol, name) ||
         (!singular.empty() && std::ranges::any_of(unit.words, [&](std::string_view word) {
           return equal_in_any_case(word, singular);
         }));
}

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

/// Returns the sum of the terms of a quantity such as "1h30m". A long double holds every nanosecond of
/// the longest time.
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
    const auto unit = std::ranges::find_if(units, [&](const Unit& u) { return is_named(u, name); });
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
  for (const Unit& unit : {Unit{"s", kSecond}, Unit{"ms", 1'000'000}, Unit{"us", 1000}}) {
    if (nanos < unit.factor) continue;
    std::string fraction = std::to_string(unit.factor + nanos % unit.factor).substr(1);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return fmt::format("{}{}{}{}", nanos / unit.factor, fraction.empty() ? "" : ".", fraction, unit.symbol);
  }
  return fmt::format("{}ns", nanos);
}

std::string format_bytes(Bytes size) {
  if (size == 0) return "0B";
  const Unit unit = *std::ranges::find_if(kSizeUnits, [&](const Unit& u) { return size % u.factor == 0; });
  return fmt::format("{}{}", size / unit.factor, unit.symbol);
}

}  // namespace stampede
