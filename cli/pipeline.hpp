#pragma once

#include <functional>
#include <vector>

#include "cli/command.hpp"
#include "results/files/answer.hpp"

namespace stampede {

/// Returns these flags, followed by `--json` and `--junit`.
std::vector<Flag> with_pipeline_flags(std::vector<Flag> flags);

/// Throws an `InputError` before any long work, if the answer could not be given as the flags ask.
void check_pipeline_flags(const Arguments& arguments);

/// Prints the text, or JSON in its place, and writes the JUnit file. Returns the command's exit status.
Exit give_answer(const Arguments& arguments, const PipelineAnswer& answer,
                 const std::function<void()>& print_text);

}  // namespace stampede
