#pragma once

#include <string>

namespace stampede {

/// Turns the table that psql prints by default into CSV with the same lines. Any other text stays as it is.
std::string without_psql_alignment(const std::string& text);

}  // namespace stampede
