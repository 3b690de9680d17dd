#include <unistd.h>

#include <chrono>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/pipeline.hpp"
#include "cli/progress_bar.hpp"
#include "cli/studies.hpp"
#include "results/run_files.hpp"
#include "results/run_tables.hpp"
#include "results/text/terminal.hpp"
#include "studies/estimate/run_cost.hpp"

namespace stampede {
namespace {

/// Prints the forecast of the run's cost, and returns whether it did. A terminal always gets the forecast. A
/// log gets it only if the run is long or may not fit in memory.
bool announce_cost(const Experiment& experiment, bool with_control) {
  const Model& model = experiment.model();
  const bool is_watched = isatty(STDERR_FILENO) == 1 && !model.has_trace();
  if (!is_watched && !blaming(experiment.scenario().origin, [&] { return may_be_costly(model); }))
    return false;
  const RunCost cost = forecast_cost(experiment, with_control);
  if (!is_watched && !is_costly(cost)) return false;
  for (const std::string& line : describe_cost(cost)) std::cerr << "note: " << line << '\n';
  return true;
}

/// If a run turns out to be long without a forecast, as a trace's may, this says so once its pace is known.
RunResult run_with_progress(const Experiment& experiment, RunOptions options) {
  constexpr double kSecondsToShowPace = 5;
  const bool is_whole = options.from == Time{} && options.until == kNever;
  bool is_announced = is_whole && announce_cost(experiment, options.with_control);
  if (is_whole && !is_announced) announce_cases(experiment, options.jobs, "This");
  ProgressBar bar("simulating");
  const auto start = std::chrono::steady_clock::now();
  options.progress = [&](double done) {
    bar.show(done);
    const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (is_announced || isatty(STDERR_FILENO) == 1 || elapsed < kSecondsToShowPace || !(done > 0)) return;
    const RunCost cost{.seconds = elapsed / done};
    is_announced = is_costly(cost);
    if (is_announced)
      std::cerr << "note: At this pace the run needs about " << rough_time(cost.seconds) << ". "
                << kEstimateAdvice << '\n';
  };
  return experiment.run(options);
}

Exit run_scenario(const Arguments& arguments) {
  RunOptions options{.with_control = !arguments.has("no-control"),
                     .from = arguments.time("from").value_or(Time{}),
                     .until = arguments.time("until").value_or(kNever)};
  options.jobs = arguments.count("jobs", options.jobs, 1, kMostJobs);
  check_pipeline_flags(arguments);
  const std::optional<std::size_t> draws = read_draws(arguments);
  const ScenarioSource source = arguments.scenario();
  const Experiment experiment(load_scenario(source));
  // A problem with the folder is reported before the run starts.
  claim_run_files(ResultFolder(arguments.out(), experiment.scenario().files));
  RunResult result = run_with_progress(experiment, options);
  add_draws_with_bar(source, experiment, options, draws, result);
  ResultFolder folder(arguments.out());
  write_run_files(result, folder);
  const Exit status = give_answer(arguments, answer_of(result), [&] {
    std::cout << describe_run(result) << "\nThe results are in " << folder.path().string()
              << "; report.html has the charts.\n";
  });
  for (const std::string& warning : result.warnings) std::cerr << "warning: " << warning << '\n';
  return status;
}

}  // namespace

Command run_command() {
  return {
      "run",
      "SCENARIO",
      "simulate a scenario, print the verdict and write the result files",
      with_scenario_flags(with_pipeline_flags(
          {{"out", "DIR", "where the result files go (default: out/ and the scenario's name)"},
           {"from", "TIME", "start at this time of the scenario, in the state that the cluster has by then"},
           {"until", "TIME", "end at this time of the scenario"},
           draws_flag(),
           {"no-control", "", "skip the run without events, and with it the recovery times"},
           {"jobs", "N",
            "how many draws or cases of `each` to run at once (default: one for each processor)"}})),
      "stampede run join.toml --set cache.partitioner=modulo --out out/modulo",
      run_scenario};
}

}  // namespace stampede
