#pragma once

#include <string>
#include <vector>

#include "results/summary/run_result.hpp"

namespace stampede {

/// Rounds a value of an uncertain key for a sentence.
std::string drawn_amount(double value, AmountKind kind);

/// Begins a run's first sentence with its verdict, which never stands alone if some draws collapse.
std::string verdict_with_chance(const RunResult& result);

/// Returns text such as "it is 18.3%, and holds in 40% of the draws", in the unit of the expectation's words.
std::string describe_value(const RunResult& result, const Expectation& expectation);

/// Says how sure the result is, and what decides it. There are no sentences without draws.
std::vector<std::string> describe_forecast(const RunResult& result);

}  // namespace stampede
