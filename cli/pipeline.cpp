#include "cli/pipeline.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "base/error.hpp"

namespace stampede {

std::vector<Flag> with_pipeline_flags(std::vector<Flag> flags) {
  flags.insert(flags.end(),
               {{"json", "", "print one JSON object in place of the text"},
                {"junit", "FILE", "write a JUnit test case for each expectation of each option"}});
  return flags;
}

/// A mistyped command must not cost the user a scenario, so only an earlier report is replaced.
void check_pipeline_flags(const Arguments& arguments) {
  if ((arguments.has("json") || arguments.has("junit")) && (arguments.has("part") || arguments.has("on")))
    throw InputError(
        "--part and --on give no answer yet; use --json and --junit when the same command gathers the runs");
  const auto file = arguments.find("junit");
  if (!file) return;
  if (file->empty() || std::filesystem::is_directory(*file))
    throw InputError({"--junit"}, "wanted the name of a file, such as junit.xml");
  if (!std::filesystem::is_regular_file(*file)) return;
  std::string head(200, ' ');
  if (std::ifstream(*file).read(head.data(), std::ssize(head)).gcount() > 0 &&
      head.find("<testsuite") == std::string::npos)
    throw InputError({"--junit"}, fmt::format("{} is no JUnit report, and would be lost; name another file",
                                              in_quotes(*file)));
}

Exit give_answer(const Arguments& arguments, const PipelineAnswer& answer,
                 const std::function<void()>& print_text) {
  arguments.has("json") ? static_cast<void>(std::cout << json_of(answer)) : print_text();
  std::cout << std::flush;
  if (const auto file = arguments.find("junit")) {
    create_directories(std::filesystem::absolute(*file).parent_path());
    if (!(std::ofstream(*file) << junit_of(answer) << std::flush))
      throw std::system_error(errno, std::generic_category(), "cannot write " + *file);
  }
  return answer.meets_expectations ? Exit::done : Exit::expectation_missed;
}

}  // namespace stampede
