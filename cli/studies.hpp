#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "studies/run/experiment.hpp"

// The commands that make many runs share these functions.

namespace stampede {

/// Adds the flags that say where the runs are made and how many at once, and then the scenario's flags.
std::vector<Flag> with_study_flags(std::vector<Flag> flags);
/// Throws an `InputError` for a combination of those flags that makes no sense.
void check_study_flags(const Arguments& arguments);

/// Submits this command as a job array of up to `parts` tasks, and a job that writes the tables. It prints
/// what it submitted, with `work` as the size, such as "40 runs".
Exit submit_command(std::string_view command, const Arguments& arguments, const std::filesystem::path& out,
                    std::size_t parts, std::string_view work);

/// Warns on standard error if `each` makes a lot of work. `what` is the subject of the sentence that counts
/// the runs, such as "This".
void announce_cases(const Experiment& experiment, std::size_t jobs, std::string_view what);
/// Does the same for the first scenario of a study. An invalid scenario is left for the study to report.
void announce_cases(const Arguments& arguments);

/// Returns whether the scenario has ranges, which take more repeats to cover.
bool has_ranges(const ScenarioSource& source);

Flag draws_flag();
std::optional<std::size_t> read_draws(const Arguments& arguments);
void add_draws_with_bar(const ScenarioSource& source, const Experiment& written, RunOptions options,
                        std::optional<std::size_t> count, RunResult& result);

}  // namespace stampede
