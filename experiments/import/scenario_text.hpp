#pragma once

#include <string>
#include <string_view>

#include "experiments/import/imported_cluster.hpp"

namespace stampede {

/// Text as a quoted TOML string on one line, which is also safe inside a comment.
/// Bytes that are not UTF-8 do not survive.
std::string toml_string(std::string_view text);

std::string scenario_text(const ClusterFile& file, std::string_view partitioner,
                          const ImportedCluster& cluster);

}  // namespace stampede
