#include "scenario/choices.hpp"

#include <fmt/core.h>

#include "scenario/document.hpp"

namespace stampede {
namespace {

const toml::table& table_of_choice(const toml::node& node, const Origin& file) {
  if (const toml::table* table = node.as_table()) return *table;
  throw InputError(
      origin_of(node, file),
      "a choice is a table of options that each set some keys, as in [choice.node_type] and then "
      "small = { cache.capacity = \"16GiB\", cache.price = 120 }");
}

const toml::table& part_named(const toml::table& table, std::string_view what, std::string_view name) {
  if (const toml::table* part = table[name].as_table()) return *part;
  std::vector<std::string_view> names;
  for (const auto& [key, value] : table) names.push_back(key.str());
  throw InputError(unknown_name(what, name, names));
}

/// A table sets only the keys that it has. A path in quotes, such as "database.service", sets
/// its value whole.
void add_settings(const toml::table& values, const Setting& parent, std::vector<Setting>& settings) {
  for (const auto& [key, value] : values) {
    Setting setting{parent.key + std::string(key.str()), setting_value_of(value), parent.flag};
    if (value.is_table() && key.str().find('.') == std::string_view::npos) {
      setting.key += '.';
      add_settings(*value.as_table(), setting, settings);
    } else {
      settings.push_back(std::move(setting));
    }
  }
}

}  // namespace

std::vector<Setting> expand_choices(toml::table& document, const ScenarioSource& source) {
  constexpr std::string_view kPrefix = "choice.";
  const Origin file{source.file.string()};
  const toml::table none;
  const toml::table& choices =
      document.contains("choice") ? table_of_choice(*document.get("choice"), file) : none;
  for (const auto& [name, options] : choices) {
    for (const auto& [option, values] : table_of_choice(options, file)) table_of_choice(values, file);
  }

  std::vector<Setting> settings;
  for (const Setting& setting : source.settings) {
    const Origin origin{fmt::format("{} {}={}", setting.flag, setting.key, setting.value)};
    if (setting.key == "choice") throw InputError(origin, "name the choice, as in choice.node_type=small");
    if (!setting.key.starts_with(kPrefix)) {
      settings.push_back(setting);
      continue;
    }
    std::string option = setting.value;
    std::erase(option, '"');
    blaming(origin, [&] {
      const toml::table& options = part_named(choices, "choice", setting.key.substr(kPrefix.size()));
      add_settings(part_named(options, "option", option), {"", "", origin.file + ", which sets"}, settings);
    });
  }
  document.erase("choice");
  return settings;
}

}  // namespace stampede
