#pragma once

#include <string>
#include <vector>

#include "results/comparison/ranking.hpp"
#include "results/text/findings.hpp"

namespace stampede {

/// Returns all the warnings. A run's warning names the options that it concerns.
std::vector<std::string> warnings_of(const Comparison& comparison);

/// The topics are `ranking`, which comes first, `noise`, `verdict`, `latency`, `expectations` and `warning`.
std::vector<Finding> findings_of(const Comparison& comparison, const Ranking& ranking);

/// Returns what `stampede compare` prints: the conclusion, the ranked table, and the other
/// findings except warnings.
std::string describe_comparison(const Comparison& comparison, const Ranking& ranking);

/// Returns the same text as Markdown, with the warnings included.
std::string comparison_markdown(const Comparison& comparison, const Ranking& ranking);

}  // namespace stampede
