#pragma once

#include <string>
#include <vector>

#include "models/cluster/cluster_state.hpp"

namespace stampede {

/// Returns the names of the nodes or zones that `each` ranges over, which are those present when the
/// first such event begins. The list is empty if no event has `each`. Throws an `InputError` if
/// `each` finds nothing.
std::vector<std::string> case_names(const Model& model, const KeySample& key_sample,
                                    const ClusterState& start);

/// Aims every event that has `each` at the node or the zone of this name.
void aim_at_case(const std::string& name, Model& model);

}  // namespace stampede
