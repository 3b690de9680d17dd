#include <fmt/format.h>

#include "scenario/document.hpp"
#include "scenario/field.hpp"

namespace stampede {
namespace {

std::string inline_text(const ResolvedValue& resolved) {
  if (resolved.parts.empty()) return to_toml(*resolved.node);
  std::vector<std::string> parts;
  for (const ResolvedValue& part : resolved.parts)
    parts.push_back(part.key.empty() ? inline_text(part) : key_text(part.key) + " = " + inline_text(part));
  if (resolved.node->is_table()) return fmt::format("{{ {} }}", fmt::join(parts, ", "));
  constexpr std::size_t kLongestList = 90;
  const std::string one_line = fmt::format("[{}]", fmt::join(parts, ", "));
  return one_line.size() <= kLongestList ? one_line : fmt::format("[\n  {},\n]", fmt::join(parts, ",\n  "));
}

std::string line_of(const ResolvedValue& resolved) {
  std::vector<std::string_view> defaults;
  for (const ResolvedValue& part : resolved.parts) {
    if (part.is_default) defaults.emplace_back(part.key);
  }
  const std::string some = defaults.empty() ? "" : fmt::format("  # default: {}", fmt::join(defaults, ", "));
  return fmt::format("{} = {}{}\n", key_text(resolved.key), inline_text(resolved),
                     resolved.is_default ? "  # default" : some);
}

std::string block_of(const std::string& heading, const ResolvedValue& table) {
  std::string text = fmt::format("\n{}\n", heading);
  for (const ResolvedValue& part : table.parts) text += line_of(part);
  return text;
}

}  // namespace

std::string resolved_text(const ResolvedValue& root) {
  std::string top;
  std::string tables;
  for (const ResolvedValue& part : root.parts) {
    if (part.node->is_table()) {
      tables += block_of(fmt::format("[{}]", part.key), part);
    } else if (part.node->is_array()) {
      for (const ResolvedValue& entry : part.parts)
        tables += block_of(fmt::format("[[{}]]", part.key), entry);
    } else {
      top += line_of(part);
    }
  }
  return top + tables;
}

}  // namespace stampede
