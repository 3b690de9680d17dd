#pragma once

#include <filesystem>

#include "results/folder.hpp"

// The report is one page that works offline. It is made from the result files alone, so the same files
// always give the same page.

namespace stampede {

inline constexpr const char* kReportFile = "report.html";

/// Adds the report of the run or the comparison whose files have been written, and are yet to be published.
void write_report(ResultFolder& folder);

/// Makes the report of a saved run or comparison anew.
void rebuild_report(const std::filesystem::path& saved);

}  // namespace stampede
