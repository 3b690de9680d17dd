#include "cli/studies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "base/wording.hpp"
#include "cli/pipeline.hpp"
#include "cli/progress_bar.hpp"
#include "scenario/document.hpp"
#include "studies/compare/slurm.hpp"
#include "studies/compare/study.hpp"
#include "studies/estimate/run_cost.hpp"
#include "studies/forecast/draws.hpp"

namespace stampede {
namespace {

/// Returns this command line without `--on`, `--tasks` and `--jobs`.
std::vector<std::string> command_for_tasks(std::string_view command, const Arguments& arguments) {
  std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe"), std::string(command)};
  for (const std::string& file : arguments.operands)
    words.push_back(file.starts_with('-') ? "./" + file : file);
  for (const auto& [flag, values] : arguments.flags) {
    if (flag == "on" || flag == "tasks" || flag == "jobs") continue;
    for (const std::string& value : values)
      words.push_back(fmt::format("--{}{}{}", flag, value.empty() ? "" : "=", value));
  }
  return words;
}

}  // namespace

std::vector<Flag> with_study_flags(std::vector<Flag> flags) {
  flags.insert(flags.end(),
               {{"estimate", "", "search with the fluid model, and confirm the answer as `estimate` does"},
                {"jobs", "N",
                 "how many runs to make at once (default: one for each processor; on Slurm, 1 in each task)"},
                {"part", "I/N", "make only this share of the runs, and write no tables"},
                {"on", "slurm", "submit the runs as a job array, and a job that writes the tables"},
                {"tasks", "N", "the most tasks in that array (default: 1000)"}});
  return with_scenario_flags(with_pipeline_flags(std::move(flags)));
}

bool has_ranges(const ScenarioSource& source) { return parse_document(source).contains("uncertain"); }

Flag draws_flag() {
  return {"draws", "N",
          "how many draws of the uncertain keys and the seed to make; 0 makes none (default: 64 with ranges, "
          "20 near a tipping point)"};
}

std::optional<std::size_t> read_draws(const Arguments& arguments) {
  return arguments.has("draws") ? std::optional<std::size_t>(arguments.count("draws", 0, 0, kMostDraws))
                                : std::nullopt;
}

void add_draws_with_bar(const ScenarioSource& source, const Experiment& written, RunOptions options,
                        std::optional<std::size_t> count, RunResult& result) {
  ProgressBar bar("drawing");
  options.progress = [&](double done) { bar.show(done); };
  add_draws(source, written, options, count, result);
}

void check_study_flags(const Arguments& arguments) {
  check_pipeline_flags(arguments);
  const auto place = arguments.find("on");
  if (place && place != "slurm") throw InputError(fmt::format("--on is {}; wanted slurm", in_quotes(*place)));
  if (place && arguments.has("part")) throw InputError("--on slurm chooses the parts itself; drop --part");
  if (!place && arguments.has("tasks"))
    throw InputError("--tasks is the size of a job array; add --on slurm");
}

Exit submit_command(std::string_view command, const Arguments& arguments, const std::filesystem::path& out,
                    std::size_t parts, std::string_view work) {
  const std::size_t cpus = arguments.count("jobs", 1, 1, kMostJobs);
  const std::size_t most_tasks = arguments.count("tasks", kDefaultMostTasks, 1, kMostStudyRuns);
  const std::size_t tasks = std::min(most_tasks, (parts + cpus - 1) / cpus);
  ResultFolder folder(out);
  const SlurmJobs jobs = submit_to_slurm({command_for_tasks(command, arguments), tasks, cpus}, folder);
  std::cout << fmt::format(
      "Submitted {} as job array {}, of {}.\nJob {} then writes the tables to {}, and the {} to slurm-{}.out "
      "there.\n",
      work, jobs.array, counted(static_cast<double>(tasks), "task", "tasks"), jobs.gather, out.string(),
      command == "plan" ? "answer" : "ranking", jobs.gather);
  return Exit::done;
}

void announce_cases(const Experiment& experiment, std::size_t jobs, std::string_view what) {
  constexpr std::size_t kMany = 10;
  const std::size_t cases = experiment.cases().size();
  if (cases == 0 || (cases < kMany && !may_be_costly(experiment.model()))) return;
  const RunCost one = forecast_cost(experiment, false);
  const auto runs = static_cast<double>(cases + 1);
  const auto at_once = static_cast<double>(std::min(jobs, cases));
  std::cerr << fmt::format(
      "note: `each` makes {} cases. {} takes a run for each and one control: {} requests in all, and about "
      "{} with {} at once.\n",
      cases, what, grouped(runs * one.requests), rough_time(std::ceil(runs / at_once) * one.seconds),
      counted(at_once, "run", "runs"));
}

void announce_cases(const Arguments& arguments) try {
  if (arguments.has("estimate") || !std::filesystem::is_regular_file(arguments.operands.front())) return;
  Scenario scenario = load_scenario(arguments.scenario());
  const auto has_each = [](const EventOptions& event) { return event.nodes.each != ForEach::none; };
  if (std::ranges::any_of(scenario.model.events, has_each))
    announce_cases(Experiment(std::move(scenario)), arguments.count("jobs", default_jobs(), 1, kMostJobs),
                   "Each seed of each option");
} catch (const InputError&) {
  return;
}

}  // namespace stampede
