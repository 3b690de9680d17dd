#pragma once

#include "results/comparison/ranking.hpp"
#include "results/files/answer.hpp"
#include "results/files/folder.hpp"

namespace stampede {

/// Throws the `InputError` that `write_comparison_files` would throw later for a file that is in the way.
void claim_comparison_files(const ResultFolder& folder);

/// Writes and publishes every file of a comparison.
void write_comparison_files(const Comparison& comparison, const Ranking& ranking, ResultFolder& folder);

/// The answer refers to its arguments, and does not yet say whether the expectations are met.
PipelineAnswer answer_of(const Comparison& comparison, const Ranking& ranking);

}  // namespace stampede
