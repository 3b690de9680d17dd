#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenario/scenario.hpp"

namespace stampede {

/// A key of the scenario and the values to try for it, each as `--set` takes it.
struct Variation {
  std::string key;
  std::vector<std::string> values;
};

/// Reads `KEY=A,B,...`. A comma inside brackets or quotes belongs to its value, and a range stands for
/// all its values.
Variation parse_variation(std::string_view text);

/// Returns each way to take one value of every variation. The last key varies fastest.
std::vector<std::vector<std::string>> combinations_of(const std::vector<Variation>& variations);

/// Returns the source with one more setting. It goes before any setting of a part of its key, which it would
/// otherwise undo. Throws an `InputError` if the key is set already.
ScenarioSource with_setting(ScenarioSource source, const Setting& setting);

}  // namespace stampede
