#pragma once

#include <stampede/stampede.hpp>

#include "results/summary/run_result.hpp"

namespace stampede::v1 {

struct Results::State {
  /// This keeps alive the scenario's partitioners, to which the result points.
  Scenario scenario;
  RunResult result;
};

}  // namespace stampede::v1
