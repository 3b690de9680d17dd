#pragma once

#include <string>

#include "results/files/folder.hpp"
#include "studies/fit/fit.hpp"

namespace stampede {

/// Returns the text for a terminal: the values, the cautions, and the two curves laid over each other.
std::string describe_fit(const Fit& fit);

/// Throws an `InputError` if one of the files would replace a user's own.
void claim_fit_files(const ResultFolder& folder);
void write_fit_files(const Fit& fit, ResultFolder& folder);

}  // namespace stampede
