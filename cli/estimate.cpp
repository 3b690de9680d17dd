#include "studies/estimate/estimate.hpp"

#include <unistd.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "results/text/terminal.hpp"
#include "studies/estimate/estimate_files.hpp"

namespace stampede {
namespace {

Exit estimate_scenario(const Arguments& arguments) {
  const Experiment experiment(load_scenario(arguments.scenario()));
  if (arguments.has("out")) claim_estimate_files(ResultFolder(arguments.out(), arguments.inputs()));
  const Estimate result = [&] {
    ProgressBar bar("estimating");
    return estimate(experiment, {.progress = [&](double done) { bar.show(done); }});
  }();
  if (!result.doubt.empty()) throw InputError(experiment.scenario().origin, result.doubt);
  if (arguments.has("out")) {
    ResultFolder folder(arguments.out());
    write_estimate_files(result, folder);
  }
  if (isatty(STDOUT_FILENO) == 1) {
    std::cout << (result.run.fluid
                      ? describe_estimate(result)
                      : describe_run(result) + "\nThe run is small, so all of it was simulated.\n");
  } else {
    print_estimate(result, std::cout);
    if (!result.cases.empty())
      std::cerr << "note: " << describe_cases(result.cases, result.expectations) << '\n';
  }
  std::cout << std::flush;
  for (const std::string& warning : result.warnings) std::cerr << "warning: " << warning << '\n';
  return result.meets_expectations() ? Exit::done : Exit::expectation_missed;
}

}  // namespace

Command estimate_command() {
  return {
      "estimate",
      "SCENARIO",
      "answer in seconds at any size, from a fluid model whose hardest stretches are simulated",
      with_scenario_flags({{"out", "DIR", "also write the miss-ratio curve and the recovery curve there"}}),
      "stampede estimate join.toml --set cache.capacity=50_000 --out out/estimate",
      estimate_scenario};
}

}  // namespace stampede
