#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stampede {

/// Lays out rows in aligned columns for a terminal. The first `left_columns` are aligned left and
/// the rest right.
std::string text_table(const std::vector<std::vector<std::string>>& rows, std::size_t left_columns = 1);

/// Breaks the text into lines that fit a terminal, and indents all but the first.
std::string wrapped(std::string_view text, std::string_view indent = "");

}  // namespace stampede
