// Inputs that once broke what the fuzzers check.

#include "import/import.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {

TEST_CASE("import refuses a file whose scenario would not load") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"p:\n servers:\n - \"a:1:1 \"\n", "cluster:3: the server's name is empty"},
      {"p:\n servers:\n - :11211:1\n", "cluster:3: the server's name is empty"},
      {"upstream p { hash $a; server \"\"; }", "cluster:1: the server's name is empty"},
      {"p:\n hash_tag: \"\xab\xbb\"\n servers:\n - a:1:1\n", "it must be two ASCII characters"},
  }));
  const Scratch scratch;
  const ImportRequest request{{scratch.write("cluster", text)}};
  CHECK_THROWS_WITH(import_scenario(request), says(cause));
}

}  // namespace stampede
