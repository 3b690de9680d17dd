#pragma once

#include <string>
#include <vector>

#include "results/summary/run_result.hpp"

namespace stampede {

/// Returns the text after the verdict's name: why the run has it, and what its claim about the
/// future rests on.
std::string explain_verdict(const RunResult& result);

/// Returns a sentence for each symptom that the run shows after the warm-up, with the counts of
/// its longest episode.
std::vector<std::string> describe_harm(const RunResult& result);

/// Returns a clause on the earliest harm after the warm-up, which is empty if there is none. Misses and
/// latency are named only if the run has nothing worse.
std::string describe_first_harm(const RunResult& result);

}  // namespace stampede
