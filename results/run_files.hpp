#pragma once

#include "results/files/folder.hpp"
#include "results/summary/run_result.hpp"

namespace stampede {

/// Throws the `InputError` that `write_run_files` would throw later for a file that is in the way.
void claim_run_files(const ResultFolder& folder);

/// Writes and publishes the run's tables, its scenario and its report.
void write_run_files(const RunResult& result, ResultFolder& folder);

}  // namespace stampede
