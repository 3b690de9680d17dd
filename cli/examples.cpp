#include "cli/examples.hpp"

#include <algorithm>
#include <array>
#include <iostream>

#include "cli/commands.hpp"
#include "results/text/text_table.hpp"

namespace stampede {
namespace {

struct Example {
  std::string_view name;
  std::string_view text;

  /// Returns the text of the example's first line, which is a comment.
  std::string_view summary() const {
    const std::string_view line = text.substr(0, text.find('\n'));
    return line.substr(std::min(line.find_first_not_of("# "), line.size()));
  }
};

constexpr auto kExamples = std::to_array<Example>({
#include <examples.inc>  // cmake/examples.cmake writes this file.
});

std::string list_of_examples() {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(kExamples.size());
  for (const Example& example : kExamples)
    rows.push_back({std::string(example.name), std::string(example.summary())});
  return text_table(rows, 2);
}

Exit show_examples(const Arguments& arguments) {
  if (arguments.operands.empty()) {
    std::cout << list_of_examples();
    return Exit::done;
  }
  std::string_view name = arguments.operands.front();
  if (constexpr std::string_view kEnding = ".toml"; name.ends_with(kEnding))
    name.remove_suffix(kEnding.size());
  std::cout << row_named(kExamples, "example", name).text;
  return Exit::done;
}

}  // namespace

std::vector<std::string_view> example_names() { return names_of(kExamples); }

Command examples_command() {
  return {"examples",
          "[NAME]",
          "list the bundled scenarios, or print one to start from",
          {},
          "stampede examples join-modulo > join.toml",
          show_examples};
}

}  // namespace stampede
