#pragma once

#include <nlohmann/json.hpp>

#include "base/printable.hpp"

namespace stampede {

/// A number that is not finite is written as `null`.
using Json = nlohmann::json;

/// JSON must be UTF-8, and a key from a trace need not be.
inline Json json_text(std::string_view text) { return valid_utf8(text); }

}  // namespace stampede
