#pragma once

#include <ostream>

#include "experiments/estimate/estimate.hpp"
#include "results/folder.hpp"

namespace stampede {

/// `metric,value` rows: the summary, then each event's figures, then each node's.
void print_estimate(const Estimate& estimate, std::ostream& out);

/// Those rows and the curves.
void write_estimate_files(const Estimate& estimate, ResultFolder& folder);

/// Throws now the `InputError` that `write_estimate_files` would for a file that is in the way.
void claim_estimate_files(const ResultFolder& folder);

}  // namespace stampede
