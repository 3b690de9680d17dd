#include <sstream>

#include "base/text_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace stampede {

/// A scenario's first line names its file, and a command's comment gives its exit status.
TEST_CASE("every command of the recipes ends as the page says", "[release]") {
  constexpr std::string_view kProgram = "stampede";
  const Scratch scratch;
  std::istringstream page(read_text_file(project_file("docs/recipes.md")));
  int commands = 0;
  for (std::string line; std::getline(page, line);) {
    if (line == "```toml" && std::getline(page, line)) {
      std::string scenario;
      std::getline(page, scenario, '`');
      scratch.write(line.substr(2), scenario);
    } else if (line.starts_with(kProgram)) {
      const Finished finished = shell(
          scratch.path(), "\"$STAMPEDE\"" + line.substr(kProgram.size(), line.find('#') - kProgram.size()));
      CAPTURE(line, finished.out, finished.err);
      CHECK(line.ends_with("# exit status " + std::to_string(finished.status)));
      ++commands;
    }
  }
  CHECK(commands == 6);
  for (const char* file : {"gate.xml", "gate.json", "out/gate/cases.csv", "out/growth-compare/report.html"})
    CHECK(exists(scratch.path() / file));
  CHECK(exists(scratch.path() / "out/capacity-plan/report.html"));
}

}  // namespace stampede
