#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/scenario.hpp"

namespace stampede {

enum class Exit : std::uint8_t { done = 0, failed = 1, bad_input = 2, expectation_missed = 3 };

struct Flag {
  std::string_view name;
  /// The help shows this placeholder for the flag's value. It is empty for a flag that takes none.
  std::string_view value;
  std::string_view help;
  bool repeats = false;
};

/// Holds what the user typed after a command's name. A value of the wrong kind is an `InputError`.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> flags;

  bool has(std::string_view flag) const { return flags.contains(flag); }
  std::vector<std::string> all(std::string_view flag) const;
  std::optional<std::string> find(std::string_view flag) const;
  std::string required(std::string_view flag) const;
  std::int64_t count(std::string_view flag, std::int64_t fallback, std::int64_t least,
                     std::int64_t most) const;

  std::optional<Duration> time(std::string_view flag) const;

  /// Returns the scenario that an operand names, with `--set` and `--seed` applied.
  ScenarioSource scenario(std::size_t operand = 0) const;
  /// Returns the files that the command may read, which its results must not replace.
  std::vector<std::filesystem::path> inputs() const;
  /// Returns `--out`, or else a folder under `out/` that has the first operand's name and this ending.
  std::filesystem::path out(std::string_view ending = "") const;
};

/// A row of the table of commands, which drives parsing, the help, the man page and completion.
struct Command {
  std::string_view name;
  /// The operands are written as in the help: "SCENARIO", "SCENARIO..." for one or more, or "[NAME]".
  std::string_view operands;
  std::string_view summary;
  std::vector<Flag> flags;
  std::string_view example;
  Exit (*run)(const Arguments&);
};

std::span<const Command> commands();

/// Returns these flags, followed by `--set` and `--seed`.
std::vector<Flag> with_scenario_flags(std::vector<Flag> flags);

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);

}  // namespace stampede
