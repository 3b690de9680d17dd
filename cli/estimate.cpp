#include "studies/estimate/estimate.hpp"

#include <unistd.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/pipeline.hpp"
#include "cli/progress_bar.hpp"
#include "cli/studies.hpp"
#include "results/run_tables.hpp"
#include "results/text/forecast_text.hpp"
#include "results/text/terminal.hpp"
#include "studies/estimate/estimate_files.hpp"

namespace stampede {
namespace {

void print_for_people_or_pipes(const Estimate& result) {
  if (isatty(STDOUT_FILENO) == 1) {
    std::cout << (result.run.fluid
                      ? describe_estimate(result)
                      : describe_run(result) + "\nThe run is small, so all of it was simulated.\n");
  } else {
    print_estimate(result, std::cout);
    for (const std::string& sentence : describe_forecast(result)) std::cerr << "note: " << sentence << '\n';
    if (!result.cases.empty())
      std::cerr << "note: " << describe_cases(result.cases, result.expectations) << '\n';
  }
}

Exit estimate_scenario(const Arguments& arguments) {
  check_pipeline_flags(arguments);
  const std::optional<std::size_t> draws = read_draws(arguments);
  const ScenarioSource source = arguments.scenario();
  const Experiment experiment(load_scenario(source));
  if (arguments.has("out")) claim_estimate_files(ResultFolder(arguments.out(), arguments.inputs()));
  Estimate result = [&] {
    ProgressBar bar("estimating");
    return estimate(experiment, {.progress = [&](double done) { bar.show(done); }});
  }();
  if (!result.doubt.empty()) throw InputError(experiment.scenario().origin, result.doubt);
  add_draws_with_bar(source, experiment, {.method = Method::estimate}, draws, result);
  if (arguments.has("out")) {
    ResultFolder folder(arguments.out());
    write_estimate_files(result, folder);
  }
  PipelineAnswer answer = answer_of(result);
  answer.command = "estimate";
  const Exit status = give_answer(arguments, answer, [&] { print_for_people_or_pipes(result); });
  for (const std::string& warning : result.warnings) std::cerr << "warning: " << warning << '\n';
  return status;
}

}  // namespace

Command estimate_command() {
  return {
      "estimate",
      "SCENARIO",
      "answer in seconds at any size, from a fluid model whose hardest stretches are simulated",
      with_scenario_flags(with_pipeline_flags(
          {{"out", "DIR", "also write the miss-ratio curve and the recovery curve there"}, draws_flag()})),
      "stampede estimate join.toml --set cache.capacity=50_000 --out out/estimate",
      estimate_scenario};
}

}  // namespace stampede
