#include "cli/help.hpp"

#include <fmt/format.h>

#include "base/version.hpp"
#include "results/text/text_table.hpp"

namespace stampede {
namespace {

std::string version_line() { return fmt::format("stampede {}\n", version()); }

std::string exit_statuses() {
  std::vector<std::string> statuses;
  statuses.reserve(kExitMeanings.size());
  for (const std::string_view meaning : kExitMeanings)
    statuses.push_back(fmt::format("{} {}", statuses.size(), meaning));
  return fmt::format("{}", fmt::join(statuses, ", "));
}

}  // namespace

std::span<const ProgramFlag> program_flags() {
  static constexpr auto kFlags = std::to_array<ProgramFlag>({
      {"--help", "list the commands; after a command, give its flags and an example", general_help},
      {"--version", "print the release", version_line},
      {"--man-page", "print the man page, in roff", man_page},
      {"--bash-completion", "print a script that completes commands and flags in bash", bash_completion},
  });
  return kFlags;
}

std::string usage_of(const Command& command) {
  return fmt::format("{}{}", command.operands, command.flags.empty() ? "" : " [FLAGS]");
}

std::string meaning_of(const Flag& flag) {
  return fmt::format("{}{}", flag.help, flag.repeats ? "; may be repeated" : "");
}

std::string general_help() {
  std::vector<std::vector<std::string>> rows;
  for (const Command& command : commands())
    rows.push_back({std::string(command.name), std::string(command.summary)});
  std::vector<std::vector<std::string>> flags;
  for (const ProgramFlag& flag : program_flags())
    flags.push_back({std::string(flag.name), std::string(flag.help)});
  return fmt::format("stampede {}.\n\nusage: stampede COMMAND [ARGUMENTS]\n\n{}\n{}\nExit status: {}.\n",
                     kPurpose, text_table(rows, 2), text_table(flags, 2), exit_statuses());
}

std::string help_for(const Command& command) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(command.flags.size());
  for (const Flag& flag : command.flags)
    rows.push_back({fmt::format("--{} {}", flag.name, flag.value), meaning_of(flag)});
  return fmt::format("stampede {0}: {1}\n\nusage: stampede {0} {2}\n{3}{4}\nexample:\n  {5}\n", command.name,
                     command.summary, usage_of(command), rows.empty() ? "" : "\n", text_table(rows, 2),
                     command.example);
}

}  // namespace stampede
