#pragma once

#include <string>

#include "cli/command.hpp"

namespace stampede {

std::string general_help();
std::string help_for(const Command& command);

}  // namespace stampede
