#pragma once

#include <filesystem>

#include "results/report/json.hpp"

namespace stampede {

/// All that the page shows of the run or the comparison in a folder. The scripts in `page/` read it.
/// Throws an `InputError` if the folder holds neither, or if a file that it needs is missing or damaged.
Json page_data(const std::filesystem::path& folder);

}  // namespace stampede
