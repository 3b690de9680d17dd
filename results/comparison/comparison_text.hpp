#pragma once

#include <string>
#include <vector>

#include "results/comparison/ranking.hpp"
#include "results/findings.hpp"

namespace stampede {

/// Those of the runs say which options they concern.
std::vector<std::string> warnings_of(const Comparison& comparison);

/// The topics are `ranking`, which comes first, `noise`, `verdict`, `expectations` and `warning`.
std::vector<Finding> findings_of(const Comparison& comparison, const Ranking& ranking);

/// What `stampede compare` prints: the conclusion, the ranked table, and the other findings but warnings.
std::string describe_comparison(const Comparison& comparison, const Ranking& ranking);

/// The same as Markdown, warnings included.
std::string comparison_markdown(const Comparison& comparison, const Ranking& ranking);

}  // namespace stampede
