#pragma once

#include "results/files/answer.hpp"
#include "results/files/folder.hpp"
#include "studies/plan/plan.hpp"

namespace stampede {

/// Throws the `InputError` that `write_plan_files` would throw later for a file that is in the way.
void claim_plan_files(const ResultFolder& folder);

/// Writes and publishes the plan's tables and its report.
void write_plan_files(const Plan& plan, ResultFolder& folder);

/// Its checks are those of the answer, or of the safest option if there is none. It refers to the plan.
PipelineAnswer answer_of(const Plan& plan);

}  // namespace stampede
