#pragma once

#include <filesystem>

#include "results/files/folder.hpp"
#include "results/report/json.hpp"

// The report is one page that works offline. It is made from the result tables alone, so saved files always
// give the page that was made when they were written.

namespace stampede {

inline constexpr const char* kReportFile = "report.html";

/// Adds the page that shows this data.
void write_report(Json data, ResultFolder& folder);

/// Rebuilds the report of a saved run, comparison or plan.
void rebuild_report(const std::filesystem::path& saved);

}  // namespace stampede
