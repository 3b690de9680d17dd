#pragma once

#include <vector>

#include "results/text/findings.hpp"

namespace stampede {

/// Returns the findings about the workers, the nodes that clients ejected, and the failovers.
std::vector<Finding> application_findings(const RunResult& result);

}  // namespace stampede
