#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "results/files/table.hpp"
#include "results/report/json.hpp"

// These functions build the data that the scripts in `page/` read.

namespace stampede {

/// Gives a command's table by the name of its file, whether it is in memory or saved.
using TableSource = std::function<ResultTable(const std::string& file)>;

Json run_page_data(const TableSource& tables, std::string_view scenario);
Json comparison_page_data(const TableSource& tables);
Json plan_page_data(const TableSource& tables);

/// Returns the data for the results that are saved in a folder. Throws an `InputError` if it holds none, or
/// if a file that the page needs is missing or damaged.
Json page_data(const std::filesystem::path& folder);

}  // namespace stampede
