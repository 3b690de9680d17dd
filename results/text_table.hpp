#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stampede {

/// Rows of cells in aligned columns, for a terminal. The first `left_columns` are set left and the rest
/// right.
std::string text_table(const std::vector<std::vector<std::string>>& rows, std::size_t left_columns = 1);

/// The text broken into lines that fit a terminal, each after the first indented.
std::string wrapped(std::string_view text, std::string_view indent = "");

}  // namespace stampede
