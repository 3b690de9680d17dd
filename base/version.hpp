#pragma once

#include <string_view>

namespace stampede {

/// The release, as MAJOR.MINOR.PATCH.
std::string_view version();

}  // namespace stampede
