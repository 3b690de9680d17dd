#include "cli/commands.hpp"

namespace stampede {

std::span<const Command> commands() {
  // clang-format off
  static const std::vector<Command> all{
      run_command(),
      check_command(),
      place_command(),
      compare_command(),
      plan_command(),
      estimate_command(),
      describe_command(),
      fit_command(),
      import_command(),
      report_command(),
      examples_command(),
  };
  // clang-format on
  return all;
}

}  // namespace stampede
