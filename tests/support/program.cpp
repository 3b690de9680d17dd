#include "tests/support/program.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

#include "base/text_file.hpp"
#include "tests/support/files.hpp"

namespace stampede {

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

Finished shell(const std::filesystem::path& folder, const std::string& line) {
  const Scratch streams;
  const auto out = streams.path() / "out";
  const auto err = streams.path() / "err";
  const int status = std::system(fmt::format("cd {} && STAMPEDE={} sh -c {} </dev/null >{} 2>{}",
                                             shell_word(folder), shell_word(STAMPEDE_PROGRAM),
                                             shell_word(line), shell_word(out), shell_word(err))
                                     .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text_file(out),
          read_text_file(err)};
}

Finished program(const std::filesystem::path& folder, const std::vector<std::string>& words) {
  std::string line = "\"$STAMPEDE\"";
  for (const std::string& word : words) line += " " + shell_word(word);
  return shell(folder, line);
}

}  // namespace stampede
