#pragma once

#include <ostream>

#include "results/files/folder.hpp"
#include "studies/estimate/estimate.hpp"

namespace stampede {

/// Prints `metric,value` rows: the summary, then each event's figures, then each node's.
void print_estimate(const Estimate& estimate, std::ostream& out);

/// Writes the rows of `print_estimate`, and the curves.
void write_estimate_files(const Estimate& estimate, ResultFolder& folder);

/// Throws the `InputError` that `write_estimate_files` would throw later for a file that is in the way.
void claim_estimate_files(const ResultFolder& folder);

}  // namespace stampede
