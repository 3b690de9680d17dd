#pragma once

#include "results/files/table.hpp"

namespace stampede {

/// Makes a table of each option's paired difference from the option that is ranked first, in every metric.
/// It takes the tables of `runs.csv` and `ranking.csv`. Its columns are the option's, and then `metric`,
/// `diff`, `diff_ci_low` and `diff_ci_high`.
///
/// The differences in `comparison.csv` are from the first option listed, and so may contradict the ranking.
ResultTable gaps_from_winner(const ResultTable& runs, const ResultTable& ranking);

}  // namespace stampede
