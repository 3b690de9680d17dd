#pragma once

#include <string>
#include <vector>

#include "results/text/findings.hpp"
#include "studies/plan/plan.hpp"

namespace stampede {

/// Names an option as a person would, as in "5 cache nodes and node type large".
std::string in_words(const Plan& plan, const PlanOption& option);

/// Returns why the step does not pass, as in "misses the limit of failed requests under 0.1%, with 20.0%". It
/// is empty if the step passes.
std::string shortfall_of(const Plan& plan, const PlanStep& step);

std::vector<std::string> warnings_of(const Plan& plan);

/// The topics are `answer`, which comes first, `load`, `confirmation`, `verdict`, `limit`, `headroom`,
/// `gaps`, those of `describe_tested`, and `warning`.
std::vector<Finding> findings_of(const Plan& plan);

/// Returns what `stampede plan` prints: the findings other than warnings, and then the steps.
std::string describe_plan(const Plan& plan);

}  // namespace stampede
