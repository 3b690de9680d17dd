#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "scenario/field.hpp"
#include "scenario/scenario.hpp"

namespace stampede {

/// Reads the scenario again with these settings on top, leaving its events out.
using ModelReader = std::function<Model(const std::vector<Setting>&)>;

/// Reads the `values` of a `set` event. Each is written and checked as for `--set`.
std::shared_ptr<const SettingsChange> read_settings_change(const Field& values, const Model& model,
                                                           const ModelReader& read_with);

/// Returns the keys that can change during a run. `workload.NAME` stands for any workload.
std::vector<std::string> changeable_keys();

}  // namespace stampede
