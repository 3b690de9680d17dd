#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "scenario/paths.hpp"
#include "scenario/sections.hpp"
#include "scenario/values.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostUncertainKeys = 100;

void check_can_vary(const Field& range, const std::string& key) {
  constexpr std::array kOfTheStudy{"seed", "duration", "window", "warmup", "expect", "recovery", "uncertain"};
  if (std::ranges::any_of(kOfTheStudy, [&](const char* fixed) { return is_within(key, fixed); }))
    range.fail("this says how the run is made or judged, so it cannot vary; take it out");
  if (key.find(".mix.") != std::string::npos)
    range.fail(
        "the shares of `mix` must add up to 1; give these requests a workload of their own, and its `rate` a "
        "range");
}

Distribution read_range(const Field& range, const AmountReader& amount) {
  if (range.is_table()) return read_distribution(range, amount);
  const std::vector<Field> ends = range.items();
  if (ends.size() != 2)
    range.want(R"(the least and the greatest value, as [0.7, 1.1] or ["3ms", "6ms"], or a distribution)");
  const double low = amount(ends[0]);
  return Distribution::uniform(low, amount(ends[1]));
}

UncertainKey read_uncertain_key(const Field& range, const std::string& key) {
  check_can_vary(range, key);
  UncertainKey uncertain{.key = key, .origin = range.origin(), .is_whole = true};
  if (const auto advice = range.is_table() ? range.table("distribution").find("narrowed_by") : std::nullopt)
    uncertain.narrowed_by = advice->text();
  std::optional<AmountKind> kind;
  uncertain.values = read_range(range, [&](const Field& end) {
    if (!kind)
      kind = !end.is_text() || end.is_quoted_number() ? AmountKind::number
             : parse_bytes(end.text())                ? AmountKind::size
                                                      : AmountKind::time;
    uncertain.is_whole = uncertain.is_whole && end.node().is_integer();
    if (kind == AmountKind::time && end.is_text() && !parse_duration(end.text()))
      end.want("a number, a time or a size; to try several words, use `compare --vary`");
    if (kind == AmountKind::number) return end.number(0, 1e15);
    return kind == AmountKind::time ? to_seconds(end.time()) : static_cast<double>(end.size());
  });
  uncertain.kind = kind.value_or(AmountKind::number);
  if (uncertain.values.quantile(0.01) >= uncertain.values.quantile(0.99))
    range.fail("the range is empty; put its lower end first, or take it out and set the key itself");
  return uncertain;
}

}  // namespace

std::vector<UncertainKey> read_uncertain(const Field& field) {
  const std::vector<std::string> names = field.keys();
  if (names.size() > kMostUncertainKeys)
    field.fail(fmt::format("it has more keys than the limit of {}", kMostUncertainKeys));
  std::vector<KeySpec> specs;
  specs.reserve(names.size());
  for (const std::string& name : names) specs.push_back({name, "", kBoth});
  const Section table = field.table(specs);
  std::vector<UncertainKey> keys;
  for (const std::string& name : names) {
    keys.push_back(read_uncertain_key(table[name], name));
    keys.back().dimension = keys.size() - 1;
  }
  return keys;
}

}  // namespace stampede
