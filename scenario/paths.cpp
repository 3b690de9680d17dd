#include "scenario/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "scenario/document.hpp"

namespace stampede {
namespace {

InputError two_ranges(std::string_view path, const toml::node& second) {
  return {origin_of(second, {}), fmt::format("{} has two ranges; keep one", in_quotes(path))};
}

/// A table with plain values in it is a distribution, and any other is a part of a path.
void move_ranges(toml::table& from, const std::string& prefix, toml::table& to) {
  for (auto&& [key, value] : from) {
    const std::string path = prefix + std::string(key.str());
    toml::table* table = value.as_table();
    if (table != nullptr && !table->empty() &&
        std::ranges::none_of(*table, [](const auto& part) { return part.second.is_value(); })) {
      move_ranges(*table, path + ".", to);
    } else if (to.contains(path)) {
      throw two_ranges(path, value);
    } else {
      value.visit([&](auto& range) { to.insert(path, std::move(range)); });
    }
  }
}

}  // namespace

std::string numbered_path(const toml::table& document, const std::string& path) {
  const std::string list = path.substr(0, path.find('.'));
  const toml::node_view<const toml::node> entries = document[list];
  if (list != "workload" && list != "event" && list != "hot_key") return path;
  const std::size_t count = entries.is_array() ? entries.as_array()->size() : 1;
  // A single table may stand for a list of one entry, which a path need not name.
  std::string numbered = entries.is_table() && path != list ? list + ".1" + path.substr(list.size()) : path;
  std::size_t longest = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name =
        (entries.is_array() ? entries[i] : entries)["name"].value_or(fmt::format("{}-{}", list, i + 1));
    for (const std::string& stem : {fmt::format("{}.{}", list, i + 1), fmt::format("{}.{}", list, name)}) {
      if (!is_within(path, stem) || stem.size() < longest) continue;
      longest = stem.size();
      numbered = fmt::format("{}.{}{}", list, i + 1, path.substr(stem.size()));
    }
  }
  return numbered;
}

void flatten_ranges(toml::table& document) {
  toml::table* ranges = document.get_as<toml::table>("uncertain");
  if (ranges == nullptr) return;
  toml::table flat;
  move_ranges(*ranges, "", flat);
  std::set<std::string> paths;
  for (const auto& [key, range] : flat) {
    if (!paths.insert(numbered_path(document, std::string(key.str()))).second)
      throw two_ranges(key.str(), range);
  }
  ranges->clear();
  move_ranges(flat, "", *ranges);
}

/// A setting may take an entry away, so a path is also compared as it is spelled.
void drop_ranges_of(std::span<const Setting> settings, toml::table& document) {
  toml::table* ranges = document.get_as<toml::table>("uncertain");
  if (ranges == nullptr) return;
  std::vector<std::string> certain;
  for (const auto& [key, range] : *ranges) {
    const std::string path(key.str());
    const auto decides = [&](const Setting& setting) {
      return is_within(path, setting.key) ||
             is_within(numbered_path(document, path), numbered_path(document, setting.key));
    };
    if (std::ranges::any_of(settings, decides)) certain.push_back(path);
  }
  for (const std::string& path : certain) ranges->erase(path);
  if (ranges->empty()) document.erase("uncertain");
}

}  // namespace stampede
