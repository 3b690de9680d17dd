#include "tests/bench/goals/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <stdexcept>
#include <system_error>

#include "base/units.hpp"

namespace stampede {
namespace {

pid_t spawn(Words& command, const std::filesystem::path& output) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
  return child;
}

double seconds_in(timeval time) {
  return to_seconds(std::chrono::seconds{time.tv_sec} + std::chrono::microseconds{time.tv_usec});
}

}  // namespace

Usage run_child(Words command, const std::filesystem::path& output) {
  const auto start = std::chrono::steady_clock::now();
  int status = 0;
  rusage used{};
  if (wait4(spawn(command, output), &status, 0, &used) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot wait for " + command.front());
  if (WIFSIGNALED(status))
    throw std::runtime_error(fmt::format("{} was ended by signal {}", command.front(), WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0)
    throw std::runtime_error(fmt::format("{} exited with status {}", command.front(), WEXITSTATUS(status)));
  return {.cpu_s = seconds_in(used.ru_utime) + seconds_in(used.ru_stime),
          .wall_s = to_seconds(std::chrono::steady_clock::now() - start),
          .peak_bytes = static_cast<double>(used.ru_maxrss) * 1024};
}

}  // namespace stampede
