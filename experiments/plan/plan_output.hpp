#pragma once

#include <string>

#include "experiments/plan/plan.hpp"
#include "results/folder.hpp"

namespace stampede {

/// What `stampede plan` prints: the answer, what binds it, and the steps.
std::string describe_plan(const Plan& plan);

/// Throws now the `InputError` that `write_plan_files` would for a file that is in the way.
void claim_plan_files(const ResultFolder& folder);

void write_plan_files(const Plan& plan, ResultFolder& folder);

}  // namespace stampede
