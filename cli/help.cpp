#include "cli/help.hpp"

#include <fmt/core.h>

#include "results/text_table.hpp"

namespace stampede {

std::string general_help() {
  std::vector<std::vector<std::string>> rows;
  for (const Command& command : commands())
    rows.push_back({std::string(command.name), std::string(command.summary)});
  return fmt::format(
      "stampede simulates a sharded cache in front of a database.\n\n"
      "usage: stampede COMMAND [ARGUMENTS]\n\n{}\n"
      "`stampede COMMAND --help` has a command's flags and an example; `stampede --version` gives the "
      "release.\n"
      "Exit status: 0 done, 1 the run failed, 2 bad input, 3 an expectation was missed.\n",
      text_table(rows, 2));
}

std::string help_for(const Command& command) {
  std::vector<std::vector<std::string>> rows;
  for (const Flag& flag : command.flags) {
    rows.push_back({fmt::format("--{} {}", flag.name, flag.value),
                    fmt::format("{}{}", flag.help, flag.repeats ? "; may be repeated" : "")});
  }
  return fmt::format("stampede {}: {}\n\nusage: stampede {} {}{}\n{}{}\nexample:\n  {}\n", command.name,
                     command.summary, command.name, command.operands, rows.empty() ? "" : " [FLAGS]",
                     rows.empty() ? "" : "\n", text_table(rows, 2), command.example);
}

}  // namespace stampede
