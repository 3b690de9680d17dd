#include "studies/estimate/estimate.hpp"

#include <iostream>

#include "cli/commands.hpp"
#include "studies/estimate/estimate_files.hpp"

namespace stampede {
namespace {

Exit estimate_scenario(const Arguments& arguments) {
  const Experiment experiment(load_scenario(arguments.scenario()));
  if (arguments.has("out")) claim_estimate_files(ResultFolder(arguments.out(), arguments.inputs()));
  Estimate result = estimate(experiment);
  if (!result.cases.empty()) {
    std::erase_if(result.expectations,
                  [](const Expectation& e) { return !metric_spec(e.metric()).is(kEstimated); });
    result.notes.insert(result.notes.begin(), describe_cases(result.cases, result.expectations));
  }
  if (arguments.has("out")) {
    ResultFolder folder(arguments.out());
    write_estimate_files(result, folder);
  }
  print_estimate(result, std::cout);
  std::cout << std::flush;
  for (const std::string& warning : result.warnings) std::cerr << "warning: " << warning << '\n';
  for (const std::string& note : result.notes) std::cerr << "note: " << note << '\n';
  return Exit::done;
}

}  // namespace

Command estimate_command() {
  return {
      "estimate",
      "SCENARIO",
      "answer from a fluid model, in seconds at any size",
      with_scenario_flags({{"out", "DIR", "also write the miss-ratio curve and the recovery curve there"}}),
      "stampede estimate join.toml --set cache.capacity=50_000 --out out/estimate",
      estimate_scenario};
}

}  // namespace stampede
