#pragma once

#include "results/folder.hpp"
#include "results/run_result.hpp"

namespace stampede {

/// The CSV files that this run has, such as "summary.csv".
std::vector<std::string_view> run_table_names(const RunResult& result);
void write_run_table(const RunResult& result, std::string_view name, std::ostream& out);

/// Throws now the `InputError` that `write_run_files` would for a file that is in the way.
void claim_run_files(const ResultFolder& folder);

/// Writes and publishes every file of a run.
void write_run_files(const RunResult& result, ResultFolder& folder);

}  // namespace stampede
