#pragma once

#include <string>
#include <vector>

#include "results/summary/run_result.hpp"

namespace stampede {

/// Names the tier's busiest node and says whether the tier is balanced. If it is not, the text says
/// whether the cause is a hot key, which more nodes will not fix, or an uneven placement. A tier of one
/// node gets no text.
std::vector<std::string> describe_balance(const RunResult& result, Tier tier);

}  // namespace stampede
