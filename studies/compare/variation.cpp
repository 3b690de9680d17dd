#include "studies/compare/variation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "studies/compare/range.hpp"

namespace stampede {
namespace {

constexpr std::int64_t kMostValues = 10'000;

/// Finds where the first value of a list ends. An apostrophe inside a bare word does not start a quotation.
std::size_t length_of_value(std::string_view list) {
  int depth = 0;
  char quote = 0;
  std::size_t at = 0;
  for (; at < list.size() && (list[at] != ',' || depth > 0 || quote != 0); ++at) {
    const char c = list[at];
    if (quote == '"' && c == '\\') {
      ++at;
    } else if (quote != 0) {
      quote = c == quote ? '\0' : quote;
    } else if ((c == '"' || c == '\'') && (depth > 0 || at == 0)) {
      quote = c;
    } else {
      depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    }
  }
  if (depth == 0 && quote == 0) return at;
  throw InputError(fmt::format("{} has an unmatched {}", in_quotes(list), quote != 0 ? "quote" : "bracket"));
}

std::vector<std::string> split_values(std::string_view list) {
  std::vector<std::string> values;
  std::set<std::string> seen;
  while (true) {
    list.remove_prefix(std::min(list.find_first_not_of(' '), list.size()));
    const std::size_t length = length_of_value(list);
    if (length == 0) throw InputError("a value is empty; wanted KEY=A,B,...");
    const std::string_view value = list.substr(0, list.find_last_not_of(' ', length - 1) + 1);
    for (const std::string& one :
         is_range(value) ? values_in_range(value, kMostValues) : std::vector{std::string(value)}) {
      if (!seen.insert(one).second) throw InputError(fmt::format("{} is listed twice", in_quotes(one)));
      values.push_back(one);
    }
    if (length == list.size()) return values;
    list.remove_prefix(length + 1);
  }
}

}  // namespace

Variation parse_variation(std::string_view text) {
  const Setting setting = parse_setting(text, "--vary");
  return {setting.key, blaming({"--vary " + setting.key}, [&] { return split_values(setting.value); })};
}

std::vector<std::vector<std::string>> combinations_of(const std::vector<Variation>& variations) {
  std::vector<std::vector<std::string>> combinations(1);
  for (const Variation& variation : variations) {
    for (const auto& shorter : std::exchange(combinations, {})) {
      for (const std::string& value : variation.values) combinations.emplace_back(shorter).push_back(value);
    }
  }
  return combinations;
}

ScenarioSource with_setting(ScenarioSource source, const Setting& setting) {
  std::vector<Setting>& settings = source.settings;
  const Origin origin{setting.flag + " " + setting.key};
  if (setting.key == "seed") throw InputError(origin, "the seeds are chosen by --seed and --repeat");
  if (const auto same = std::ranges::find(settings, setting.key, &Setting::key); same != settings.end())
    throw InputError(origin, fmt::format("another {} names this key too; drop one of them", same->flag));
  const auto is_part = [&](const Setting& other) { return other.key.starts_with(setting.key + "."); };
  settings.insert(std::ranges::find_if(settings, is_part), setting);
  return source;
}

}  // namespace stampede
