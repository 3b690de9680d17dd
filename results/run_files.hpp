#pragma once

#include "results/folder.hpp"
#include "results/run_result.hpp"

namespace stampede {

/// Throws now the `InputError` that `write_run_files` would for a file that is in the way.
void claim_run_files(const ResultFolder& folder);

/// Writes and publishes every file of a run.
void write_run_files(const RunResult& result, ResultFolder& folder);

}  // namespace stampede
