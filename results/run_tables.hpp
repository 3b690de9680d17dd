#pragma once

#include <string>
#include <vector>

#include "results/files/answer.hpp"
#include "results/files/table.hpp"
#include "results/summary/run_result.hpp"

namespace stampede {

/// Returns the tables that this run has. They refer to the result, which must outlive them.
std::vector<ResultTable> run_tables(const RunResult& result);

/// The answer refers to the result too.
PipelineAnswer answer_of(const RunResult& result);

/// Returns the file names of all the tables that any run can have.
std::vector<std::string> run_table_files();

}  // namespace stampede
