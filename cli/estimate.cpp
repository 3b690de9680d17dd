#include <iostream>

#include "cli/commands.hpp"
#include "studies/estimate/estimate_files.hpp"
#include "studies/estimate/worst_case.hpp"

namespace stampede {
namespace {

Exit estimate_scenario(const Arguments& arguments) {
  const Experiment experiment(load_scenario(arguments.scenario()));
  if (arguments.has("out")) claim_estimate_files(ResultFolder(arguments.out(), arguments.inputs()));
  auto [result, summary, cases] = estimate_cases(experiment, default_jobs(), {});
  if (!cases.empty()) {
    std::vector<Expectation> judged = experiment.scenario().expectations;
    std::erase_if(judged, [&estimate = result](const Expectation& e) { return !can_judge(estimate, e); });
    result.notes.insert(result.notes.begin(), describe_cases(cases, judged));
  }
  if (arguments.has("out")) {
    ResultFolder folder(arguments.out());
    write_estimate_files(result, folder);
  }
  print_estimate(result, std::cout);
  std::cout << std::flush;
  for (const std::string& warning : experiment.scenario().warnings)
    std::cerr << "warning: " << warning << '\n';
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
