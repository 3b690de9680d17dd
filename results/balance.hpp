#pragma once

#include <optional>
#include <string>

#include "results/run_result.hpp"

namespace stampede {

/// Names the tier's busiest node and says whether the tier is balanced. If it is not, tells a hot key, which
/// more nodes will not fix, from an uneven placement. Nothing for a tier of one node.
std::optional<std::string> describe_balance(const RunResult& result, Tier tier);

}  // namespace stampede
