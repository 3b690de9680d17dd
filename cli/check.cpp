#include <iostream>

#include "cli/commands.hpp"
#include "studies/estimate/run_cost.hpp"

namespace stampede {
namespace {

Exit check_scenario(const Arguments& arguments) {
  const Experiment experiment(load_scenario(arguments.scenario()));
  // This reads each trace to its end, and so finds any error in it.
  if (experiment.model().has_trace()) experiment.key_sample().last_record();
  const RunCost cost = forecast_cost(experiment, true);
  std::cout << experiment.scenario().resolved << std::flush;
  for (const std::string& warning : experiment.scenario().warnings)
    std::cerr << "warning: " << warning << '\n';
  for (const std::string& line : describe_cost(cost)) std::cerr << "note: " << line << '\n';
  return Exit::done;
}

}  // namespace

Command check_command() {
  return {"check",
          "SCENARIO",
          "check a scenario and its traces, print it with every default, and say what a run will take",
          with_scenario_flags({}),
          "stampede check join.toml",
          check_scenario};
}

}  // namespace stampede
