#pragma once

#include <vector>

#include "models/cluster/arrangement.hpp"
#include "workloads/census.hpp"

namespace stampede {

/// The node of each key of the census.
std::vector<NodeId> census_owners(const Census& census, const Arrangement& arrangement);

/// The same, given the `owners` under an earlier arrangement. Where nodes have only taken over each other's
/// seats, no key is placed anew, which keeps a long roll of replacements quick.
std::vector<NodeId> census_owners(const Census& census, const Arrangement& arrangement,
                                  const Arrangement& earlier, std::vector<NodeId> owners);

}  // namespace stampede
