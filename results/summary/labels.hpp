#pragma once

#include <string>

namespace stampede {

/// What a scenario says about itself, for the people who read its results. Either may be empty.
struct ScenarioLabels {
  std::string description;
  std::string currency;
};

}  // namespace stampede
