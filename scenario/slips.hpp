#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/options/model.hpp"

// These functions find input that could be run, but is almost surely not what its author meant.

namespace stampede {

/// Some keys take a count or a name, so a mistyped count such as `1O`, `4..8` or `ten` is a valid name.
bool looks_like_count(std::string_view name);

/// Returns those of the keys that no workload asks for. A trace is read until it has shown them all.
std::vector<std::string> unasked_keys(const Model& model, std::vector<std::string> keys);

/// Returns whether some workloads use the caches, but none of those that are generated has traffic at 0 s.
bool has_nothing_to_warm_with(const Model& model);

/// Returns whether the time is after the warm-up, and yet in a window that the summary leaves out.
bool is_lost_to_warmup(const Model& model, Time time);

}  // namespace stampede
