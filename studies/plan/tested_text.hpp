#pragma once

#include <string>
#include <vector>

#include "results/text/findings.hpp"
#include "studies/plan/plan.hpp"

namespace stampede {

/// Formats a cost with the scenario's currency, if it has one.
std::string price_text(const Plan& plan, double cost);

/// Returns the requests a second at the scenario's peak, or 0 if traces or users set the pace.
double peak_rate(const Model& model);

/// Returns "zone" or "node", for a scenario with `each`.
std::string_view kind_of_case(const Model& model);

/// Says what a plan has tested, under the topics `traffic`, `events`, `limits`, `nodes` and `cost`.
std::vector<Finding> describe_tested(const Plan& plan);

}  // namespace stampede
