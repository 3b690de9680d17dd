#include "scenario/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <sstream>

#include "base/text_file.hpp"
#include "scenario/choices.hpp"
#include "scenario/field.hpp"
#include "scenario/migration.hpp"
#include "scenario/paths.hpp"

namespace stampede {
namespace {

/// toml++ limits the depth of values, but recurses without a limit for each part of a dotted key.
void check_depth(std::string_view text, Origin origin) {
  constexpr int kMostDots = 1000;
  int dots = 0;
  for (const char c : text) {
    origin.line += c == '\n' && origin.line > 0 ? 1 : 0;
    dots = c == '\n' || c == ',' ? 0 : dots + static_cast<int>(c == '.');
    if (dots > kMostDots)
      throw InputError(origin, fmt::format("a key is nested deeper than the limit of {} dots", kMostDots));
  }
}

/// The most common mistake is a quantity or a word without quotes.
std::string hint_at_bare_word(const std::string& line, std::size_t column) {
  const std::size_t sign = line.rfind('=', column);
  const std::size_t start = sign == std::string::npos ? sign : line.find_first_not_of(" \t", sign + 1);
  if (start == std::string::npos || std::isalnum(static_cast<unsigned char>(line[start])) == 0) return "";
  const std::string word = line.substr(start, line.find_first_of(" \t\r,}#", start) - start);
  const bool has_letter = std::ranges::any_of(word, [](unsigned char c) { return std::isalpha(c) != 0; });
  return has_letter ? fmt::format("; text and quantities go in quotes, as {}", in_quotes(word)) : "";
}

/// Returns the likely cause of a syntax error, which the parser's own message does not name.
std::string hint_for(std::string_view text, const toml::source_position& where) {
  std::istringstream lines{std::string(text)};
  std::string line;
  for (std::size_t i = 0; i < where.line; ++i) std::getline(lines, line);
  const auto has = [&](std::string_view mark) { return line.find(mark) < line.find('#'); };
  if (std::ranges::any_of(std::array{"“", "”", "„", "‘", "’"}, has))
    return R"(; the line has curly quotes, where TOML wants straight ones: ")";
  if (has("\\")) return "; a backslash begins an escape, so write a path with forward slashes";
  return hint_at_bare_word(line, where.column);
}

class SettingWriter {
 public:
  explicit SettingWriter(const Setting& setting)
      : setting_(setting),
        origin_{fmt::format("{} {}={}", setting.flag, setting.key.substr(0, 200),
                            setting.value.substr(0, 200))} {}

  void apply(toml::table& document) const {
    check_depth(setting_.key, origin_);
    check_depth(setting_.value, origin_);
    toml::table* table = &document;
    std::string_view path = setting_.key;
    for (std::size_t dot = 0;
         (dot = path.find('.')) != std::string_view::npos && table != document.get("uncertain");) {
      const std::string_view key = path.substr(0, dot);
      path.remove_prefix(dot + 1);
      const bool has_entries =
          table == &document && (key == "workload" || key == "event" || key == "hot_key");
      if (table->get_as<toml::array>(key) == nullptr && (!has_entries || table->contains(key))) {
        // Making the table would switch its feature on.
        if (!table->contains(key) && setting_.value == "unset") return check_absent_path(key, path);
        table = &subtable(*table, key);
        const std::size_t named = has_entries ? length_of_entry_name(*table, key, path) : 0;
        if (named > 0 && named == path.size() && setting_.value == "unset")
          return static_cast<void>(document.erase(key));
        if (named > 0 && named < path.size()) path.remove_prefix(named + 1);
        continue;
      }
      toml::array& list = *(table->contains(key) ? table->get(key) : &put(*table, key, "[]"))->as_array();
      const auto [index, name] = entry(list, key, path);
      if (name.size() == path.size()) return remove(list, index);
      path.remove_prefix(name.size() + 1);
      table = list[index].as_table();
    }
    if (setting_.value != "unset") {
      put(*table, path, value_text());
    } else if (table->erase(path) == 0) {
      check_spelling(path);
    }
  }

 private:
  /// An entry of a list, and the part of the path that names it.
  struct Entry {
    std::size_t index;
    std::string_view name;
  };

  /// A path that ends at an entry can only take that entry out.
  void remove(toml::array& list, std::size_t index) const {
    if (setting_.value != "unset")
      throw InputError(origin_, fmt::format("name a key of it, as {}.KEY", setting_.key));
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(index));
  }

  /// A single table may stand for a list of one entry. A path may then name that entry, or leave it out.
  static std::size_t length_of_entry_name(const toml::table& entry, std::string_view key,
                                          std::string_view path) {
    for (const std::string& name : {entry["name"].value_or(fmt::format("{}-1", key)), std::string("1")}) {
      if ((path == name || path.starts_with(name + ".")) && !entry.contains(name)) return name.size();
    }
    return 0;
  }

  /// Under `expect`, a part of the path may be the name of a workload.
  void check_absent_path(std::string_view key, std::string_view rest) const {
    if (!setting_.key.starts_with("expect.")) check_spelling(key);
    const std::size_t dot = rest.find('.');
    dot == std::string_view::npos ? check_spelling(rest)
                                  : check_absent_path(rest.substr(0, dot), rest.substr(dot + 1));
  }

  /// A key that is absent already may still be a misspelling.
  void check_spelling(std::string_view key) const {
    std::vector<std::string_view> known = metric_names();
    for (const TableSpec& spec : scenario_schema())
      std::ranges::copy(names_of(spec.keys), std::back_inserter(known));
    for (const PartitionerKind& kind : partitioner_kinds())
      std::ranges::copy(names_of(kind.options), std::back_inserter(known));
    if (std::ranges::count(known, key) == 0) throw InputError(origin_, unknown_name("key", key, known));
  }

  std::string value_text() const {
    const std::string& value = setting_.value;
    try {
      if (toml::parse("value = " + value).size() == 1) return value;
    } catch (const toml::parse_error& error) {
      if (value.find_first_of("[{\"'") == 0) throw InputError(origin_, error.description());
    }
    return to_toml(std::string_view(value));
  }

  /// The value is parsed and then moved, because only that gives it an origin.
  toml::node& put(toml::table& table, std::string_view key, const std::string& text) const {
    try {
      toml::table parsed = toml::parse("value = " + text, origin_.file);
      parsed.get("value")->visit([&](auto& value) { table.insert_or_assign(key, std::move(value)); });
    } catch (const toml::parse_error& error) {
      throw InputError(origin_, error.description());
    }
    return *table.get(key);
  }

  /// A policy or a trace that was given by its name alone becomes a table.
  toml::table& subtable(toml::table& table, std::string_view key) const {
    toml::node* node = table.get(key);
    if (node == nullptr) return *put(table, key, "{}").as_table();
    if (node->is_table()) return *node->as_table();
    if (!node->is_string())
      throw InputError(origin_, fmt::format("{} is {}, which has no options", key, to_toml(*node)));
    return *put(table, key, fmt::format("{{ {} = {} }}", key == "trace" ? "file" : "kind", to_toml(*node)))
                .as_table();
  }

  /// Returns the entry that the path begins with, by name or by position.
  Entry entry(toml::array& list, std::string_view key, std::string_view path) const {
    std::vector<std::string> names;
    for (toml::node& item : list) {
      if (!item.is_table())
        throw InputError(origin_, fmt::format("the entries of {} are not tables; set the whole list", key));
      names.push_back((*item.as_table())["name"].value_or(fmt::format("{}-{}", key, names.size() + 1)));
    }
    std::string_view name = path.substr(0, path.find('.'));
    for (const std::string& known : names) {
      if (known.size() > name.size() && (path == known || path.starts_with(known + ".")))
        name = path.substr(0, known.size());
    }
    std::size_t position = std::ranges::find(names, name) - names.begin() + 1;
    if (position > names.size() &&
        (std::from_chars(name.begin(), name.end(), position).ptr != name.end() || name.empty())) {
      throw InputError(origin_,
                       unknown_name(key, name, std::vector<std::string_view>(names.begin(), names.end())) +
                           fmt::format(" (a path goes {}.NAME.KEY or {}.1.KEY)", key, key));
    }
    if (position < 1 || position > list.size()) {
      throw InputError(origin_,
                       fmt::format("there is no {} {}; the scenario has {}", key, name, list.size()));
    }
    return {position - 1, name};
  }

  const Setting& setting_;
  Origin origin_;
};

}  // namespace

std::string setting_value_of(const toml::node& value) {
  return value.value_exact<std::string>() == "unset" ? "unset" : to_toml(value);
}

Setting parse_setting(std::string_view text, std::string_view flag) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos || sign == 0) {
    throw InputError({std::string(flag)}, fmt::format("found {}, wanted KEY=VALUE", in_quotes(text)));
  }
  const auto trimmed = [](std::string_view part) {
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    return std::string(part.substr(0, part.find_last_not_of(' ') + 1));
  };
  return {trimmed(text.substr(0, sign)), trimmed(text.substr(sign + 1)), std::string(flag)};
}

ScenarioSource ScenarioSource::read(const std::filesystem::path& file) {
  return {file, read_text_file(file)};
}

toml::table parse_document(const ScenarioSource& source) {
  check_depth(source.text, {source.file.string(), 1});
  toml::table document;
  try {
    document = toml::parse(source.text, source.file.string());
  } catch (const toml::parse_error& error) {
    throw InputError({source.file.string(), error.source().begin.line},
                     std::string(error.description()) + hint_for(source.text, error.source().begin));
  }
  migrate(document, source.file);
  flatten_ranges(document);
  const std::vector<Setting> settings = expand_choices(document, source);
  for (const Setting& setting : settings) SettingWriter(setting).apply(document);
  flatten_ranges(document);
  drop_ranges_of(settings, document);
  return document;
}

Origin origin_of(const toml::node& node, const Origin& otherwise) {
  const toml::source_region& region = node.source();
  if (!region.path) return otherwise;
  return {*region.path, region.path->starts_with("--") ? 0 : region.begin.line};
}

std::string to_toml(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted +=
        std::iscntrl(static_cast<unsigned char>(c)) != 0 ? fmt::format("\\u{:04x}", c) : std::string(1, c);
  }
  return quoted + '"';
}

std::string key_text(std::string_view key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? std::string(key) : to_toml(key);
}

std::string to_toml(const toml::node& node) {
  std::vector<std::string> parts;
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& item : *list) parts.push_back(to_toml(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table)
      parts.push_back(fmt::format("{} = {}", key_text(key.str()), to_toml(value)));
    return fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }
  if (const auto* text = node.as_string()) return to_toml(std::string_view(text->get()));
  if (const auto* number = node.as_floating_point()) {
    const std::string text = fmt::format("{}", number->get());
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
  }
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  return "a date or a time of day";
}

}  // namespace stampede
