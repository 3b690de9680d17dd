#pragma once

#include "results/files/folder.hpp"
#include "studies/plan/plan.hpp"

namespace stampede {

/// Throws the `InputError` that `write_plan_files` would throw later for a file that is in the way.
void claim_plan_files(const ResultFolder& folder);

/// Writes and publishes the plan's tables and its report.
void write_plan_files(const Plan& plan, ResultFolder& folder);

}  // namespace stampede
