#pragma once

#include <array>
#include <string>

#include "cli/command.hpp"

// All of these are made from the table of commands.

namespace stampede {

std::string general_help();
std::string help_for(const Command& command);
/// In roff.
std::string man_page();
std::string bash_completion();

/// A flag that takes the place of a command, and prints something.
struct ProgramFlag {
  std::string_view name;
  std::string_view help;
  std::string (*text)();
};

std::span<const ProgramFlag> program_flags();

// What the help and the man page both say.

inline constexpr std::string_view kPurpose = "simulates a sharded cache in front of a database";
/// By exit status.
inline constexpr std::array<std::string_view, 4> kExitMeanings{"done", "the run failed", "bad input",
                                                               "an expectation was missed"};
/// What follows the command's name: "SCENARIO [FLAGS]".
std::string usage_of(const Command& command);
std::string meaning_of(const Flag& flag);

}  // namespace stampede
