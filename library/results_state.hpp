#pragma once

#include <stampede/stampede.hpp>

#include "results/run_result.hpp"

namespace stampede::v1 {

struct Results::State {
  /// The result points to its scenario's partitioners.
  Scenario scenario;
  RunResult result;
};

}  // namespace stampede::v1
