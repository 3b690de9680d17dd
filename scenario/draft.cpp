#include "scenario/draft.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cassert>
#include <filesystem>
#include <sstream>

#include "base/wording.hpp"
#include "scenario/field.hpp"

namespace stampede {
namespace {

[[maybe_unused]] bool is_key_of(std::string header, std::string_view key) {
  std::erase_if(header, [](char c) { return c == '[' || c == ']'; });
  const std::string table = header.empty() ? "scenario" : header.substr(header.rfind('.') + 1);
  return std::ranges::count(keys_of(table), key.substr(0, key.find('.')), &KeySpec::name) == 1;
}

}  // namespace

std::string toml_string(std::string_view text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string toml_count(double count) {
  return count < 9999.5 || count >= 1e19 ? fmt::format("{:.0f}", count)
                                         : boost::replace_all_copy(grouped(count), ",", "_");
}

std::string toml_number(double number) {
  return number >= 1000 ? toml_count(number) : fmt::format("{:.4g}", number);
}

std::string toml_time(double seconds) {
  if (seconds >= 1000) return fmt::format("\"{:.0f}s\"", seconds);
  if (seconds >= 1) return fmt::format("\"{:.4g}s\"", seconds);
  if (seconds >= 1e-3) return fmt::format("\"{:.4g}ms\"", seconds * 1e3);
  return seconds >= 1e-6 ? fmt::format("\"{:.4g}us\"", seconds * 1e6)
                         : fmt::format("\"{:.0f}ns\"", seconds * 1e9);
}

std::string evenly(std::string_view least, std::string_view most) {
  return fmt::format(R"(kind = "uniform", min = {}, max = {})", least, most);
}

std::string around(std::string_view median, std::string_view p99) {
  return fmt::format(R"(kind = "lognormal", p50 = {}, p99 = {})", median, p99);
}

std::string from_file(std::string_view file, std::string_view how) {
  return fmt::format("from {}{}{}", toml_string(std::filesystem::path(file).filename().string()),
                     how.empty() ? "" : ": ", how);
}

std::string guess(std::string_view what) { return fmt::format("EDIT, a guess: {}", what); }

void DraftTable::set(std::string_view key, std::string value, std::string source) {
  assert(header_ == "[uncertain]" || is_key_of(header_, key));
  const auto known = std::ranges::find(lines_, key, &Line::key);
  (known != lines_.end() ? *known : lines_.emplace_back()) = {std::string(key), std::move(value),
                                                              std::move(source)};
}

bool DraftTable::has(std::string_view key) const { return std::ranges::count(lines_, key, &Line::key) > 0; }

std::string DraftTable::text() const {
  if (lines_.empty() && notes_.empty()) return "";
  std::string text = header_.empty() ? "" : fmt::format("\n{}\n", header_);
  for (const std::string& sentence : notes_) text += fmt::format("# {}\n", sentence);
  if (header_.empty()) text += '\n';
  for (const auto& [key, value, source] : lines_) {
    // A value of several lines has its comment on the first one.
    const std::size_t end = std::min(value.find('\n'), value.size());
    const std::string first = fmt::format("{} = {}", key, value.substr(0, end));
    text += (source.empty() ? first : fmt::format("{:<24}  # {}", first, source)) + value.substr(end) + '\n';
  }
  return text;
}

void ScenarioDraft::add_range(std::string_view key, std::string_view distribution,
                              std::string_view narrowed_by, std::string reason) {
  if (uncertain.empty())
    uncertain.note(
        "`run` draws these keys from their ranges. When you know one, set it above and delete its line "
        "here.");
  uncertain.set(toml_string(key),
                fmt::format("{{ {}, narrowed_by = {} }}", distribution, toml_string(narrowed_by)),
                std::move(reason));
}

void ScenarioDraft::guess_database() {
  database.set("concurrency", "64", guess("the queries that it serves at once"));
  if (!database.has("service"))
    database.set("service", R"({ kind = "exponential", mean = "5ms" })", guess("how long one query takes"));
}

std::string ScenarioDraft::text() const {
  std::string text = top.text();
  for (const DraftTable& workload : workloads) text += workload.text();
  text += clients.text() + ejection.text() + cache.text() + database.text() + uncertain.text();
  std::istringstream example(event.text());
  for (std::string line; std::getline(example, line);)
    text += line.empty() ? "\n# The change to try goes here, for example:\n" : fmt::format("# {}\n", line);
  return text;
}

}  // namespace stampede
