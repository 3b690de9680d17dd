#pragma once

#include <string_view>
#include <vector>

namespace stampede {

std::vector<std::string_view> example_names();

}  // namespace stampede
