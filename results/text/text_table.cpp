#include "results/text/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stampede {
namespace {

/// The width is counted in code points.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace

std::string text_table(const std::vector<std::vector<std::string>>& rows, std::size_t left_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += "  " + (i < left_columns ? row[i] + padding : padding + row[i]);
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

/// A line breaks only after punctuation, so that a phrase can be searched for.
std::string wrapped(std::string_view text, std::string_view indent) {
  constexpr std::size_t kLineWidth = 100;
  const auto is_pause = [&](std::size_t at) {
    return text[at] == ' ' && std::string_view(",.:;").find(text[at - 1]) != std::string_view::npos;
  };
  std::string lines;
  while (text.size() > kLineWidth) {
    std::size_t space = kLineWidth - indent.size();
    while (space > 1 && !is_pause(space)) --space;
    if (space == 1) break;
    lines += fmt::format("{}\n{}", text.substr(0, space), indent);
    text.remove_prefix(space + 1);
  }
  return lines.append(text) + '\n';
}

}  // namespace stampede
